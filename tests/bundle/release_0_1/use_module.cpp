// Runs every kernel of module.cu, from the module that the first argument names.
#include <cuda.h>

#include <cstdio>

#define OK(call) \
  if (CUresult result = call) return printf("%s: %d\n", #call, result), 1

CUmodule module;

template <class... Arguments>
CUresult launch(const char* name, unsigned threads, Arguments... arguments) {
  CUfunction kernel;
  void* pointers[] = {&arguments...};
  CUresult result = cuModuleGetFunction(&kernel, module, name);
  if (!result) result = cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 8, 0, pointers, 0);
  return result ? result : cuCtxSynchronize();
}

int main(int, char** arguments) {
  CUcontext context;
  OK(cuInit(0));
  OK(cuCtxCreate(&context, 0, 0));
  OK(cuModuleLoad(&module, arguments[1]));
  struct {
    CUdeviceptr values;
    int count;
  } span = {0, 64};
  CUdeviceptr total, primes;
  size_t size;
  int last;
  OK(cuMemAlloc(&span.values, 64 * sizeof(int)));
  OK(cuMemAlloc(&total, 8));
  OK(cuMemsetD8(total, 0, 8));
  OK(cuModuleGetGlobal(&primes, &size, module, "primes"));
  OK(cuMemcpyDtoH(&last, primes + size - sizeof last, sizeof last));
  OK(launch("fill", 96, span, 3));
  OK(launch("sum", 64, span.values, total));
  OK(launch("report", 1, total, 1));
  OK(launch("check", 1, 1));
  printf("last %d, assert %d\n", last, launch("check", 1, 0));
}
