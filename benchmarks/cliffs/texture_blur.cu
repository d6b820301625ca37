// A motion blur: sixteen bilinear texture fetches for each pixel, clamped at the edges.
#include "../kernels/bench.h"

constexpr int kTaps = 16;

__global__ void blur(cudaTextureObject_t image, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int t = 0; t < kTaps; ++t) sum += tex2D<float>(image, x + 0.5f + 0.75f * t, y + 0.5f + 0.25f * t);
  out[y * side + x] = sum / kTaps;
}

int main(int argc, char** argv) {
  bench::start("texture_blur", argc, argv);
  const int side = bench::large ? 4096 : 512, n = side * side;
  auto in = bench::randomFloats(n, 1, 0, 1);
  float* out = bench::allocate<float>(n);
  cudaResourceDesc resource = {cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CHECK(cudaMallocArray(&resource.res.array.array, &format, side, side));
  CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, in.device, side * 4, side * 4, side, cudaMemcpyDeviceToDevice));
  cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
  cudaTextureObject_t image;
  CHECK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));

  float ms = bench::medianMs([&] { blur<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(image, out, side); });

  auto pixel = [&](int x, int y) { return double(in[std::min(y, side - 1) * side + std::min(x, side - 1)]); };
  bool ok = bench::matches(out, n, 1 << 14, 1e-4, 0, [&](size_t i) {
    double sum = 0;
    for (int t = 0; t < kTaps; ++t) {
      const int x = i % side + 3 * t / 4, y = i / side + t / 4;
      const double u = 3 * t % 4 / 4.0, v = t % 4 / 4.0;
      sum += (1 - v) * ((1 - u) * pixel(x, y) + u * pixel(x + 1, y)) + v * ((1 - u) * pixel(x, y + 1) + u * pixel(x + 1, y + 1));
    }
    return sum / kTaps;
  });
  return bench::finish(ok, ms);
}
