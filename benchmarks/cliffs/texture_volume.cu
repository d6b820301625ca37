// Rays through a volume, with a trilinear fetch at each step.
#include "../kernels/bench.h"

constexpr int kSteps = 32;

__global__ void march(cudaTextureObject_t volume, float* out, int pixels, float scale) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int s = 0; s < kSteps; ++s) sum += tex3D<float>(volume, 1 + x * scale + 0.25f * s, 1 + y * scale, 1 + 0.75f * s);
  out[y * pixels + x] = sum / kSteps;
}

int main(int argc, char** argv) {
  bench::start("texture_volume", argc, argv);
  const int pixels = bench::large ? 2048 : 128, side = pixels / 16 + 32;
  const float scale = 1 / 16.0f;
  std::vector<float> cells(side * side * side);
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = i % side + 2 * (i / side % side) + 3 * (i / side / side);
  cudaResourceDesc resource = {cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(side, side, side);
  CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, copy.extent));
  copy.srcPtr = make_cudaPitchedPtr(cells.data(), side * sizeof(float), side, side);
  copy.dstArray = resource.res.array.array, copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
  cudaTextureObject_t volume;
  CHECK(cudaCreateTextureObject(&volume, &resource, &sampling, nullptr));
  float* out = bench::allocate<float>(pixels * pixels);

  float ms = bench::medianMs([&] { march<<<dim3(pixels / 16, pixels / 16), dim3(16, 16)>>>(volume, out, pixels, scale); });

  const auto at_the_middle = [&](size_t i) { return 3 + i % pixels * scale + 2 * (i / pixels * scale) + 2.5 * (kSteps - 1) / 2; };
  return bench::finish(bench::matches(out, pixels * pixels, 1 << 14, 0.05, 0, at_the_middle), ms);
}
