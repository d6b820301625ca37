// Compiles a kernel as the program runs: coclpy run samples/runtime_compile.cu -lnvrtc -lcuda
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <vector>

int main() {
  nvrtcProgram program;
  const char* source = R"(extern "C" __global__ void answer(int* out) { *out = ANSWER; })";
  const char* option = "-DANSWER=42";
  size_t size;
  nvrtcCreateProgram(&program, source, "answer.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(program, 1, &option) || nvrtcGetPTXSize(program, &size)) return 1;
  std::vector<char> image(size);
  nvrtcGetPTX(program, image.data());

  int* out;
  cudaMallocManaged(&out, sizeof *out);
  CUmodule module;
  CUfunction kernel;
  void* arguments[] = {&out};
  cuModuleLoadData(&module, image.data());
  cuModuleGetFunction(&kernel, module, "answer");
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  puts(!cuCtxSynchronize() && *out == 42 ? "PASSED" : "FAILED");
}
