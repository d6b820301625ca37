// A time step of small kernels that ends in a reduction, whose result the host needs to go on.
#include "../kernels/bench.h"

constexpr int kSteps = 20, kStages = 6, kCount = 1 << 16;

__global__ void stage(const int* in, int* out, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[(i + 1) % kCount] + amount;
}

__global__ void find_largest(const int* in, int* largest) {
  const int value = __reduce_max_sync(~0u, in[blockIdx.x * blockDim.x + threadIdx.x]);
  if (threadIdx.x % 32 == 0) atomicMax(largest, value);
}

int main(int argc, char** argv) {
  bench::start("waited_kernels", argc, argv);
  int *fields[] = {bench::allocate<int>(kCount), bench::allocate<int>(kCount)}, *largest = bench::allocate<int>(1);
  int seen = -1, stages = 0;

  float ms = bench::medianMs([&] {
    for (int step = 0; step < kSteps; ++step) {
      for (int s = 0; s < kStages; ++s, ++stages) {
        stage<<<kCount / 256, 256>>>(fields[s % 2], fields[1 - s % 2], 1);
        CHECK(cudaDeviceSynchronize());
      }
      find_largest<<<kCount / 256, 256>>>(fields[0], largest);
      CHECK(cudaMemcpy(&seen, largest, sizeof seen, cudaMemcpyDeviceToHost));
    }
  });

  return bench::finish(seen == stages - 1, ms);
}
