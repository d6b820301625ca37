// Trains a network with one hidden layer to compute XOR: cuBLAS multiplies, and Eigen does the rest.
//     coclpy run samples/xor.cu -lcublas      (needs Eigen: pip install cmeel-eigen)
#define EIGEN_USE_GPU
#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <unsupported/Eigen/CXX11/Tensor>
#include <vector>

using Matrix = Eigen::TensorMap<Eigen::Tensor<float, 2, Eigen::ColMajor, int>>;

constexpr int kInputs = 3, kHidden = 8, kExamples = 4, kSteps = 500;
constexpr float kRate = 0.5f;

Matrix upload(int rows, int columns, std::vector<float> values = {}) {
  values.resize(rows * columns);
  float* data;
  cudaMalloc(&data, values.size() * sizeof(float));
  cudaMemcpy(data, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  return Matrix(data, rows, columns);
}

Matrix randomWeights(int rows, int columns) {
  static unsigned state = 1;
  std::vector<float> values(rows * columns);
  for (float& value : values) value = int(state = state * 1664525 + 1013904223) / 2147483648.0f;
  return upload(rows, columns, values);
}

// c = alpha * a * b + beta * c, where either factor may be transposed.
void multiply(cublasHandle_t blas, Matrix a, cublasOperation_t opA, Matrix b, cublasOperation_t opB, Matrix c,
              float alpha = 1, float beta = 0) {
  int depth = a.dimension(opA == CUBLAS_OP_N ? 1 : 0);
  cublasStatus_t status = cublasSgemm(blas, opA, opB, c.dimension(0), c.dimension(1), depth, &alpha, a.data(), a.dimension(0),
                                      b.data(), b.dimension(0), &beta, c.data(), c.dimension(0));
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fprintf(stderr, "cublasSgemm: %s\n", cublasGetStatusName(status));
  exit(1);
}

int main() {
  Eigen::GpuStreamDevice stream;
  Eigen::GpuDevice gpu(&stream);
  cublasHandle_t blas;
  cublasCreate(&blas);
  constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

  // A column for each example. The third input is always 1, and gives the hidden units their biases.
  const std::vector<float> answers = {0, 1, 1, 0};
  Matrix input = upload(kInputs, kExamples, {0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1}), target = upload(1, kExamples, answers);
  Matrix first = randomWeights(kHidden, kInputs), second = randomWeights(1, kHidden);
  Matrix hidden = upload(kHidden, kExamples), hiddenError = upload(kHidden, kExamples);
  Matrix output = upload(1, kExamples), outputError = upload(1, kExamples);

  float firstLoss = 0, loss = 0, predictions[kExamples];
  for (int step = 0; step <= kSteps; ++step) {
    multiply(blas, first, N, input, N, hidden);
    hidden.device(gpu) = hidden.tanh();
    multiply(blas, second, N, hidden, N, output);
    output.device(gpu) = output.sigmoid();

    outputError.device(gpu) = output - target;
    multiply(blas, second, T, outputError, N, hiddenError);
    hiddenError.device(gpu) = hiddenError * (1.0f - hidden.square());
    multiply(blas, outputError, N, hidden, T, second, -kRate / kExamples, 1);
    multiply(blas, hiddenError, N, input, T, first, -kRate / kExamples, 1);

    if (step % 100 != 0) continue;
    cudaMemcpy(predictions, output.data(), sizeof predictions, cudaMemcpyDeviceToHost);
    loss = 0;
    for (int i = 0; i < kExamples; ++i) loss -= std::log(answers[i] ? predictions[i] : 1 - predictions[i]) / kExamples;
    if (step == 0) firstLoss = loss;
    printf("step %3d: loss %.3f\n", step, loss);
  }

  for (int i = 0; i < kExamples; ++i) printf("%d xor %d = %.2f\n", i / 2, i % 2, predictions[i]);
  cublasDestroy(blas);
  bool trained = cudaGetLastError() == cudaSuccess && loss < firstLoss / 10;
  puts(trained ? "ok" : "FAILED: the loss did not fall");
  return !trained;
}
