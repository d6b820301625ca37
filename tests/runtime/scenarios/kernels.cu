#include <cuda.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include <cassert>
#include <fstream>

#include "scenario.h"

extern "C" {
__device__ int bias = 100;

__global__ void weigh(int* out, const int* in, int scale, int offset) {
  out[threadIdx.x] = in[threadIdx.x] * scale + offset + bias;
}
}

__global__ void reverse_through_shared(int* data, int words) {
  extern __shared__ int staged[];
  for (int i = threadIdx.x; i < words; i += blockDim.x) staged[i] = i + blockIdx.x;
  __syncthreads();
  data[blockIdx.x * blockDim.x + threadIdx.x] = staged[words - 1 - threadIdx.x];
}

__global__ void announce(int number, int limit) {
  printf("%d|%-4s|%+.2f|%5llx|%*d|%c%%\n", number, "ab", 1.5f, 255ull << 32, 3, 7, 'z');
  assert(number < limit);
}

__global__ void third(double* value) { *value = *value / 3; }

__global__ void is_null(int* answer, const int* pointer) { *answer = pointer ? 2 : 1; }

SCENARIO(one_launch) {
  int* data = device_zeros();
  step<<<1, kCount>>>(data, 3);
  OK(cudaGetLastError());
  EXPECT(first_of(data) == 3);
}

SCENARIO(older_and_newer_launch_calls) {
  int* data = device_zeros();
  nvtxRangePush("launches");
  OK(cudaProfilerStart());
  OK(cudaConfigureCall(1, kCount));
  OK(cudaSetupArgument(data, 0));
  OK(cudaSetupArgument(1, sizeof data));
  OK(cudaLaunch(step));
  RETURNS(cudaErrorMissingConfiguration, cudaLaunch(step));
  const cudaLaunchConfig_t config = {1, kCount, 0, 0, nullptr, 0};
  OK(cudaLaunchKernelEx(&config, step, data, char(2)));
  RETURNS(cudaErrorInvalidValue, cudaLaunchCooperativeKernel(step, 1, kCount, nullptr));
  RETURNS(cudaErrorInvalidValue, cudaLaunchKernel(step, 1, kCount, nullptr));
  OK(cudaThreadSynchronize());
  nvtxRangePop();
  EXPECT(first_of(data) == 5);
}

SCENARIO(large_blocks_with_large_shared_memory) {
  constexpr int kBlocks = 3, kThreads = 1024, kWords = 25000;
  int* data;
  OK(cudaMalloc(&data, kBlocks * kThreads * sizeof(int)));
  reverse_through_shared<<<kBlocks, kThreads, 4 * kWords>>>(data, kWords);
  RETURNS(cudaErrorInvalidValue, cudaGetLastError());
  OK(cudaFuncSetAttribute(reverse_through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize,
                          4 * kWords));
  for (int words : {kWords, 48 * 256}) {
    reverse_through_shared<<<kBlocks, kThreads, 4 * words>>>(data, words);
    OK(cudaGetLastError());
    std::vector<int> host(kBlocks * kThreads);
    OK(cudaMemcpy(host.data(), data, host.size() * sizeof(int), cudaMemcpyDefault));
    for (int i = 0; i < kBlocks * kThreads; ++i)
      EXPECT(host[i] == words - 1 - i % kThreads + i / kThreads);
  }
}

SCENARIO(many_block_shapes) {
  int* data = device_zeros();
  for (int threads = 16; threads < 30; ++threads) walk<<<1, threads>>>({nullptr, data});
  EXPECT(first_of(data) == 14 && first_of(data + 28) == 1 && first_of(data + 29) == 0);
}

SCENARIO(arguments_that_stop_being_constant) {
  int *a = device_zeros(), *b = device_zeros();
  weigh<<<1, kCount>>>(a, b, 2, -1);
  EXPECT(first_of(a) == 99);
  weigh<<<1, kCount>>>(b, a, 2, 5);
  EXPECT(first_of(b) == 303);
  weigh<<<1, kCount>>>(b, b, 2, 5);
  EXPECT(first_of(b) == 711);
  for (int scale = 0; scale < 10; ++scale) weigh<<<1, kCount>>>(a, b, scale, scale);
  EXPECT(first_of(a) == 711 * 9 + 109);
}

SCENARIO(printing_follows_launch_order) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams)
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int number = 0; number < 3; ++number) announce<<<1, 1, 0, streams[number % 2]>>>(number, 9);
  OK(cudaStreamSynchronize(streams[1]));
  announce<<<1, 1>>>(3, 9);  // Only the end of the program waits for this one.
}

SCENARIO(printing_overflows_aloud) {
  OK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1000));
  announce<<<100, 1>>>(0, 9);
  OK(cudaDeviceSynchronize());
  RETURNS(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 5000));
  announce<<<1, 1>>>(1, 9);
  OK(cudaDeviceSynchronize());
}

SCENARIO(reset_clears_a_failed_assert) {
  int* data = device_zeros();
  cudaEvent_t failed;
  OK(cudaEventCreate(&failed));
  announce<<<1, 1>>>(1, 0);
  OK(cudaEventRecord(failed));
  step<<<1, kCount>>>(data, 1);
  RETURNS(cudaErrorAssert, cudaEventSynchronize(failed));
  RETURNS(cudaErrorAssert, cudaDeviceSynchronize());
  RETURNS(cudaErrorAssert, cudaGetLastError());
  OK(cudaDeviceReset());
  OK(cudaGetLastError());
  one_launch();
}

SCENARIO(divides_a_double) {
  double* value;
  OK(cudaMallocManaged(&value, sizeof *value));
  *value = 1;
  for (int round = 0; round < 2; ++round) third<<<1, 1>>>(value);
  OK(cudaDeviceSynchronize());
  EXPECT(fabs(*value - 1.0 / 9) < 1e-7);
  printf("%s\n", *value == 1.0 / 3 / 3 ? "exact" : "rounded");
}

SCENARIO(counts_devices) {
  int count = -1;
  const cudaError_t error = cudaGetDeviceCount(&count);
  printf("%s %d\n", cudaGetErrorName(error), count);
}

// $IMAGE is this file, built with -fatbin.
SCENARIO(driver_api) {
  CUdevice device;
  CUcontext context, current;
  CUmodule module;
  CUfunction function;
  CUdeviceptr in, out, global;
  OK(cuInit(0));
  OK(cuDeviceGet(&device, 0));
  OK(cuCtxCreate(&context, 0, device));
  OK(cuCtxGetCurrent(&current));
  EXPECT(current == context);
  RETURNS(CUDA_ERROR_FILE_NOT_FOUND, cuModuleLoad(&module, "/no/such/file"));
  RETURNS(CUDA_ERROR_INVALID_PTX, cuModuleLoadData(&module, ".version 8.0\n"));
  RETURNS(CUDA_ERROR_INVALID_IMAGE, cuModuleLoadData(&module, "\177ELF of another compiler"));
  OK(cuModuleLoad(&module, getenv("IMAGE")));
  EXPECT(cuModuleGetFunction(&function, module, "absent") == CUDA_ERROR_NOT_FOUND);
  OK(cudaGetLastError());
  OK(cuModuleGetFunction(&function, module, "weigh"));
  OK(cuModuleGetGlobal(&global, nullptr, module, "bias"));
  for (CUdeviceptr* address : {&in, &out}) OK(cuMemAlloc(address, kBytes));
  OK(cuMemsetD16(in, 1, 2 * kCount));
  OK(cuMemsetD32(global, 1000, 1));

  struct {
    CUdeviceptr out, in;
    int scale, offset;
  } packed = {out, in, 2, 1};
  void* arguments[] = {&packed.out, &packed.in, &packed.scale, &packed.offset};
  OK(cuLaunchKernel(function, 1, 1, 1, kCount, 1, 1, 0, 0, arguments, nullptr));
  packed = {in, out, 1, 4};
  size_t size = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  OK(cuLaunchKernel(function, 1, 1, 1, kCount, 1, 1, 0, 0, nullptr, extra));
  int value;
  OK(cuMemcpyDtoH(&value, in + kBytes - sizeof value, sizeof value));
  EXPECT(value == 2 * 0x10001 + 2005);

  OK(cuModuleUnload(module));
  RETURNS(CUDA_ERROR_INVALID_HANDLE,
          cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
  OK(cuCtxDestroy(context));
  OK(cuCtxGetCurrent(&current));
  EXPECT(current == nullptr);
}

// Prints the result of loading each of the NUL-separated images in $IMAGE.
SCENARIO(loads_images) {
  OK(cudaFree(nullptr));
  std::ifstream file(getenv("IMAGE"), std::ios::binary);
  for (std::string image; std::getline(file, image, '\0');) {
    // A block of just the right size, so that a sanitizer sees any read past the end.
    const std::vector<char> exact(image.c_str(), image.c_str() + image.size() + 1);
    CUmodule module;
    const CUresult result = cuModuleLoadData(&module, exact.data());
    printf("%d\n", result);
    if (result == CUDA_SUCCESS) OK(cuModuleUnload(module));
  }
}

// Prints the result of launching the kernel `broken` of $IMAGE.
SCENARIO(launches_a_broken_kernel) {
  CUmodule module;
  CUfunction function;
  OK(cudaFree(nullptr));
  OK(cuModuleLoad(&module, getenv("IMAGE")));
  OK(cuModuleGetFunction(&function, module, "broken"));
  for (int round = 0; round < 2; ++round) {
    const char* name;
    OK(cuGetErrorName(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr), &name));
    printf("%s\n", name);
  }
  one_launch();
}

SCENARIO(null_and_stray_pointers_that_are_not_followed) {
  int *data = device_zeros(), on_host;
  for (const int* other :
       std::vector<const int*>{nullptr, data, &on_host, data - (1 << 28), nullptr}) {
    is_null<<<1, 1>>>(data, other);
    EXPECT(first_of(data) == (other ? 2 : 1));
  }
}
