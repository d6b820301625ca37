// Trains a small convolutional network on cuDNN to tell which way a noisy stroke points.
//     coclpy run samples/convnet.cu -lcudnn
#include <cudnn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define CHECK(call) check((call), #call)

constexpr int kBatch = 32, kSide = 12, kFeatures = 8, kClasses = 4, kSteps = 150;
constexpr float kOne = 1, kZero = 0, kDescent = -0.3f / kBatch, kMinusOne = -1;

cudnnHandle_t dnn;
std::mt19937 engine(1);

void check(cudnnStatus_t status, const char* call) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", call, cudnnGetErrorString(status));
  exit(1);
}

float noise(float size) { return size * (engine() / 2147483648.0f - 1); }

// Values and their gradients.
struct Tensor {
  cudnnTensorDescriptor_t shape;
  std::vector<float> host;
  float *value, *gradient;

  Tensor(int n, int c, int side, float spread = 0) : host(n * c * side * side) {
    CHECK(cudnnCreateTensorDescriptor(&shape));
    CHECK(cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, side, side));
    cudaMalloc(&value, bytes());
    cudaMalloc(&gradient, bytes());
    for (float& element : host) element = noise(spread);
    upload();
  }
  size_t bytes() const { return host.size() * sizeof(float); }
  void upload() { cudaMemcpy(value, host.data(), bytes(), cudaMemcpyHostToDevice); }
  void download() { cudaMemcpy(host.data(), value, bytes(), cudaMemcpyDeviceToHost); }
};

struct Convolution {
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t settings;
  Tensor weights, bias;

  Convolution(int outputs, int inputs, int side, int pad)
      : weights(outputs, inputs, side, 1 / std::sqrt(float(inputs * side * side))), bias(1, outputs, 1) {
    CHECK(cudnnCreateFilterDescriptor(&filter));
    CHECK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, outputs, inputs, side, side));
    CHECK(cudnnCreateConvolutionDescriptor(&settings));
    CHECK(cudnnSetConvolution2dDescriptor(settings, pad, pad, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
  }

  void forward(const Tensor& x, const Tensor& y) {
    CHECK(cudnnConvolutionForward(dnn, &kOne, x.shape, x.value, filter, weights.value, settings,
                                  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, &kZero, y.shape, y.value));
    CHECK(cudnnAddTensor(dnn, &kOne, bias.shape, bias.value, &kOne, y.shape, y.value));
  }

  // Passes the gradient back, and adds a step against it straight onto the parameters.
  void backward(const Tensor& x, const Tensor& y) {
    CHECK(cudnnConvolutionBackwardData(dnn, &kOne, filter, weights.value, y.shape, y.gradient, settings,
                                       CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, nullptr, 0, &kZero, x.shape, x.gradient));
    CHECK(cudnnConvolutionBackwardFilter(dnn, &kDescent, x.shape, x.value, y.shape, y.gradient, settings,
                                         CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0, nullptr, 0, &kOne, filter, weights.value));
    CHECK(cudnnConvolutionBackwardBias(dnn, &kDescent, y.shape, y.gradient, &kOne, bias.shape, bias.value));
  }
};

// Fresh images, each of a stroke that is level, upright or on one of the diagonals.
void drawBatch(Tensor& images, Tensor& labels) {
  const int down[kClasses] = {0, 1, 1, 1}, across[kClasses] = {1, 0, 1, -1};
  for (float& pixel : images.host) pixel = noise(0.3f);
  for (int image = 0; image < kBatch; ++image) {
    int label = engine() % kClasses, row = 3 + engine() % (kSide - 6), column = 3 + engine() % (kSide - 6);
    for (int i = -3; i <= 3; ++i) images.host[(image * kSide + row + i * down[label]) * kSide + column + i * across[label]] += 1;
    for (int k = 0; k < kClasses; ++k) labels.host[image * kClasses + k] = k == label;
  }
  images.upload();
  labels.upload();
}

struct Score {
  float loss, accuracy;
};

Score score(Tensor& chances, const Tensor& labels) {
  chances.download();
  Score result{0, 0};
  for (int i = 0; i < kBatch * kClasses; ++i) {
    if (!labels.host[i]) continue;
    const float* row = &chances.host[i - i % kClasses];
    result.loss -= std::log(chances.host[i]) / kBatch;
    result.accuracy += float(chances.host[i] == *std::max_element(row, row + kClasses)) / kBatch;
  }
  return result;
}

int main() {
  CHECK(cudnnCreate(&dnn));
  cudnnActivationDescriptor_t relu;
  CHECK(cudnnCreateActivationDescriptor(&relu));
  CHECK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
  cudnnPoolingDescriptor_t pooling;
  CHECK(cudnnCreatePoolingDescriptor(&pooling));
  CHECK(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 4, 4, 0, 0, 4, 4));

  // The last filter covers its whole input, which makes it a fully connected layer.
  Convolution detector(kFeatures, 1, 3, 1), classifier(kClasses, kFeatures, kSide / 4, 0);
  Tensor images(kBatch, 1, kSide), features(kBatch, kFeatures, kSide), pooled(kBatch, kFeatures, kSide / 4);
  Tensor chances(kBatch, kClasses, 1), labels(kBatch, kClasses, 1);

  Score first{}, last{};
  for (int step = 0; step <= kSteps; ++step) {
    drawBatch(images, labels);
    detector.forward(images, features);
    CHECK(cudnnActivationForward(dnn, relu, &kOne, features.shape, features.value, &kZero, features.shape, features.value));
    CHECK(cudnnPoolingForward(dnn, pooling, &kOne, features.shape, features.value, &kZero, pooled.shape, pooled.value));
    classifier.forward(pooled, chances);
    CHECK(cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &kOne, chances.shape, chances.value,
                              &kZero, chances.shape, chances.value));

    // Through softmax and cross-entropy together, the gradient is chances - labels.
    CHECK(cudnnAddTensor(dnn, &kOne, chances.shape, chances.value, &kZero, chances.shape, chances.gradient));
    CHECK(cudnnAddTensor(dnn, &kMinusOne, labels.shape, labels.value, &kOne, chances.shape, chances.gradient));
    classifier.backward(pooled, chances);
    CHECK(cudnnPoolingBackward(dnn, pooling, &kOne, pooled.shape, pooled.value, pooled.shape, pooled.gradient, features.shape,
                               features.value, &kZero, features.shape, features.gradient));
    CHECK(cudnnActivationBackward(dnn, relu, &kOne, features.shape, features.value, features.shape, features.gradient,
                                  features.shape, features.value, &kZero, features.shape, features.gradient));
    detector.backward(images, features);

    if (step % 30 != 0) continue;
    last = score(chances, labels);
    if (step == 0) first = last;
    printf("step %3d: loss %.3f, %.0f%% right on unseen images\n", step, last.loss, 100 * last.accuracy);
  }

  CHECK(cudnnDestroy(dnn));
  bool trained = last.loss < first.loss / 5 && last.accuracy > 0.9f;
  puts(trained ? "ok" : "FAILED: the loss did not fall");
  return !trained;
}
