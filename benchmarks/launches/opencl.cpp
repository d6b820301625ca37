// The same launches as cuda.cu, on the first GPU.
//
//   g++ -O2 opencl.cpp -l:libOpenCL.so.1
#include <cstdint>

#include "timing.h"

// Declared here, so that it builds without OpenCL's headers.
using Handle = void*;
extern "C" {
int clGetPlatformIDs(unsigned, Handle*, unsigned*);
int clGetDeviceIDs(Handle, uint64_t, unsigned, Handle*, unsigned*);
Handle clCreateContext(void*, unsigned, Handle*, void*, void*, int*);
Handle clCreateCommandQueue(Handle, Handle, uint64_t, int*);
Handle clCreateProgramWithSource(Handle, unsigned, const char**, size_t*, int*);
int clBuildProgram(Handle, unsigned, Handle*, const char*, void*, void*);
Handle clCreateKernel(Handle, const char*, int*);
void* clSVMAlloc(Handle, uint64_t, size_t, unsigned);
int clSetKernelArg(Handle, unsigned, size_t, const void*);
int clSetKernelArgSVMPointer(Handle, unsigned, const void*);
int clEnqueueNDRangeKernel(Handle, Handle, unsigned, size_t*, const size_t*, const size_t*, unsigned, void*, void*);
int clFinish(Handle);
}

int main() {
  constexpr uint64_t kGpu = 4, kReadWrite = 1;
  const size_t threads = 32;
  const char* source = "__kernel void tick(__global uint *states, uint key) { states[get_local_id(0)] += key; }";
  Handle platforms[8], device = nullptr;
  unsigned count = 0;
  clGetPlatformIDs(8, platforms, &count);
  for (unsigned i = 0; i < std::min(count, 8u) && !device; ++i) clGetDeviceIDs(platforms[i], kGpu, 1, &device, nullptr);
  if (!device) return 1;
  const Handle context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const Handle queue = clCreateCommandQueue(context, device, 0, nullptr);
  const Handle program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  int failure = clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  const Handle kernel = clCreateKernel(program, "tick", nullptr);
  const void* states = clSVMAlloc(context, kReadWrite, threads * sizeof(unsigned), 0);
  time_launches(
      [&](unsigned key) {
        failure |= clSetKernelArgSVMPointer(kernel, 0, states);
        failure |= clSetKernelArg(kernel, 1, sizeof key, &key);
        failure |= clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &threads, &threads, 0, nullptr, nullptr);
      },
      [&] { failure |= clFinish(queue); });
  return failure != 0;
}
