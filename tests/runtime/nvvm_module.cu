// A module of another compiler has a managed variable, calls libdevice, and launches itself.
#include <cuda.h>
#include <nvvm.h>

#include <cstdio>
#include <string>

const std::string kModule = R"(
target triple = "nvptx64-nvidia-cuda"
%dim3 = type { i32, i32, i32 }
@total = internal addrspace(1) global i32 5, align 4

define void @descend(i32 %depth) {
  %bits = call i32 @__nv_popc(i32 %depth)
  atomicrmw add i32 addrspace(1)* @total, i32 %bits monotonic
  call void @llvm.cuda.syncthreads()
  %goes_on = icmp ugt i32 %depth, 1
  br i1 %goes_on, label %launch, label %done
launch:
  %buffer = call i8* @cudaGetParameterBufferV2(i8* bitcast (void (i32)* @descend to i8*),
      %dim3 { i32 1, i32 2, i32 1 }, %dim3 { i32 3, i32 1, i32 1 }, i32 0)
  %next = lshr i32 %depth, 1
  %slot = bitcast i8* %buffer to i32*
  store i32 %next, i32* %slot
  call i32 @cudaLaunchDeviceV2(i8* %buffer, i8* null)
  br label %done
done:
  ret void
}
declare void @llvm.cuda.syncthreads()
declare i32 @__nv_popc(i32)
declare i8* @cudaGetParameterBufferV2(i8*, %dim3, %dim3, i32)
declare i32 @cudaLaunchDeviceV2(i8*, i8*)

!nvvm.annotations = !{!0, !1}
!0 = !{void (i32)* @descend, !"kernel", i32 1}
!1 = !{i32 addrspace(1)* @total, !"managed", i32 1}
)";

int main() {
  nvvmProgram program;
  nvvmCreateProgram(&program);
  nvvmAddModuleToProgram(program, kModule.data(), kModule.size(), "descend.ll");
  if (nvvmCompileProgram(program, 0, nullptr)) return 1;
  size_t size;
  nvvmGetCompiledResultSize(program, &size);
  std::string compiled(size, '\0');
  nvvmGetCompiledResult(program, compiled.data());

  cudaFree(nullptr);
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr total;
  if (cuModuleLoadData(&module, compiled.data()) || cuModuleGetFunction(&kernel, module, "descend") ||
      cuModuleGetGlobal(&total, &size, module, "total"))
    return 2;
  unsigned is_managed = 0, depth = 7;
  cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, total);
  void* arguments[] = {&depth};
  if (cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr) || cuCtxSynchronize()) return 3;
  printf("%u %d\n", is_managed, *reinterpret_cast<int*>(total));
}
