#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

// Whole and ragged squares, which are stored in different ways. Small integers keep the sums exact.
template <class Out>
int count_wrong(cublasHandle_t handle, cudaDataType type, int m, int n, int k, float beta) {
  std::vector<__half> factors((m + n) * k);
  std::vector<Out> results(m * n, Out(3.0f));
  for (size_t i = 0; i < factors.size(); ++i) factors[i] = float(int(i * 2654435761u >> 13 & 3) - 1);
  __half* a;
  Out* c;
  cudaMalloc(&a, factors.size() * sizeof *a), cudaMalloc(&c, m * n * sizeof *c);
  cudaMemcpy(a, factors.data(), factors.size() * sizeof *a, cudaMemcpyDefault);
  cudaMemcpy(c, results.data(), m * n * sizeof *c, cudaMemcpyDefault);
  const float alpha = 2;
  int wrong = cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &alpha, a, CUDA_R_16F, k, a + m * k, CUDA_R_16F, k, &beta, c,
                           type, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  cudaMemcpy(results.data(), c, m * n * sizeof *c, cudaMemcpyDefault);
  const std::vector<float> wide(factors.begin(), factors.end());
  for (int i = 0; i < m * n; ++i) {
    float sum = 0;
    for (int l = 0; l < k; ++l) sum += wide[i % m * k + l] * wide[(m + i / m) * k + l];
    wrong += float(results[i]) != alpha * sum + beta * 3;
  }
  return wrong;
}

// With an argument the shapes are large enough for the large tiles.
int main(int count, char**) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const int more = count > 1 ? 1792 : 0;
  int wrong = 0;
  for (float beta : {0, -1}) {
    wrong += count_wrong<float>(handle, CUDA_R_32F, more + 150, more + 70, 104, beta);
    wrong += count_wrong<__half>(handle, CUDA_R_16F, more + 64, more + 129, 21, beta);
  }
  printf("%d wrong\n", wrong);
}
