// Time stepping as tutorials write it: everything in managed memory, and the host looks only at the end.
#include "../kernels/bench.h"

constexpr int kSteps = 10;

__global__ void advance(float* position, const float* speed, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) position[i] += speed[i];
}

int main(int argc, char** argv) {
  bench::start("managed_steps", argc, argv);
  const int n = bench::large ? 4000000 : 500000;
  float *position, *speed;
  CHECK(cudaMallocManaged(&position, n * sizeof(float)));
  CHECK(cudaMallocManaged(&speed, n * sizeof(float)));
  for (int i = 0; i < n; ++i) position[i] = 0, speed[i] = i % 7;

  int steps = 0;
  float ms = bench::medianMs([&] {
    for (int s = 0; s < kSteps; ++s, ++steps) advance<<<(n + 255) / 256, 256>>>(position, speed, n);
  });
  CHECK(cudaDeviceSynchronize());

  bool ok = true;
  for (int i = 0; i < n; ++i) ok &= position[i] == float(i % 7 * steps);
  return bench::finish(ok, ms);
}
