#include <cublas_v2.h>
#include <cstdio>
#include <vector>
// Shapes that take both sizes of tile, with ragged edges. Small integers keep the sums exact.
int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const int shapes[][3] = {{1301, 1187, 13}, {70, 133, 41}};
  int wrong = 0;
  for (const auto& [m, n, k] : shapes)
    for (int turned = 0; turned < 4; ++turned) {
      std::vector<float> all(m * k + k * n + m * n);
      for (size_t i = 0; i < all.size(); ++i) all[i] = int(i * 2654435761u >> 13 & 15) - 7;
      const float *a = all.data(), *b = a + m * k, *c = b + k * n, alpha = 2, beta = -1;
      float* device;
      cudaMalloc(&device, all.size() * 4);
      cudaMemcpy(device, a, all.size() * 4, cudaMemcpyHostToDevice);
      const bool a_turned = turned & 1, b_turned = turned & 2;
      cublasSgemm(handle, cublasOperation_t(a_turned), cublasOperation_t(b_turned), m, n, k, &alpha, device,
                  a_turned ? k : m, device + (b - a), b_turned ? n : k, &beta, device + (c - a), m);
      std::vector<float> got(m * n);
      cudaMemcpy(got.data(), device + (c - a), m * n * 4, cudaMemcpyDeviceToHost);
      for (int i = 0; i < m; ++i)
        for (int j = 0; j < n; ++j) {
          float sum = 0;
          for (int l = 0; l < k; ++l) sum += a[a_turned ? l + i * k : i + l * m] * b[b_turned ? j + l * n : l + j * k];
          wrong += got[i + j * m] != alpha * sum + beta * c[i + j * m];
        }
      cudaFree(device);
    }
  printf("%d wrong\n", wrong);
}
