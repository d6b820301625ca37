// cuRAND's host API: the order of results within and across calls, offsets, and errors.
// The .out file is what NVIDIA's cuRAND printed.
#include <cstdio>
#include <vector>
#include <cuda_runtime.h>
#include <curand.h>

constexpr size_t kCounts[] = {6, 300002, 10};

// Makes three calls in a row on a new generator, and prints a few results of each.
template <typename T, typename Generate>
void show(const char* name, bool exact, curandRngType_t type, bool onHost, unsigned long long offset, Generate generate) {
  curandGenerator_t generator;
  onHost ? curandCreateGeneratorHost(&generator, type) : curandCreateGenerator(&generator, type);
  curandSetPseudoRandomGeneratorSeed(generator, 0x1234567890ULL);
  curandSetGeneratorOffset(generator, offset);
  printf("%s of type %d, offset %llu%s\n  %s", name, int(type), offset, onHost ? ", on the host" : "", exact ? "exact" : "rounded");
  for (size_t n : kCounts) {
    std::vector<T> host(n);
    T* device;
    cudaMalloc(&device, n * sizeof(T));
    printf(" %d", int(generate(generator, onHost ? host.data() : device, n)));
    if (!onHost) cudaMemcpy(host.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost);
    for (size_t i : {size_t(0), size_t(1), size_t(2), n / 2, n - 1}) printf(exact ? " %.17g" : " %.7f", double(host[i]));
    cudaFree(device);
  }
  printf("\n");
  curandDestroyGenerator(generator);
}

void showMixedCalls(curandRngType_t type) {
  curandGenerator_t generator;
  curandCreateGenerator(&generator, type);
  constexpr size_t kMany = 300002;
  void* device;
  cudaMalloc(&device, kMany * sizeof(double));
  auto next = [&] {
    unsigned host[3];
    curandGenerate(generator, static_cast<unsigned*>(device), 3);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf(" %u %u %u", host[0], host[1], host[2]);
  };
  printf("mixed calls of type %d\n  exact", int(type));
  next();
  curandSetPseudoRandomGeneratorSeed(generator, 5), next();
  curandSetGeneratorOffset(generator, 1), next();
  for (size_t n : {size_t(6), kMany}) {
    curandGenerateUniform(generator, static_cast<float*>(device), n - 1), next();
    curandGenerateNormal(generator, static_cast<float*>(device), n, 0, 1), next();
    curandGenerateUniformDouble(generator, static_cast<double*>(device), n - 1), next();
    curandGenerateNormalDouble(generator, static_cast<double*>(device), n, 0, 1), next();
  }
  printf("\nodd count %d, 64 bits %d, dimensions %d, quasi order %d\n",
         int(curandGenerateNormal(generator, static_cast<float*>(device), 3, 0, 1)),
         int(curandGenerateLongLong(generator, static_cast<unsigned long long*>(device), 2)),
         int(curandSetQuasiRandomGeneratorDimensions(generator, 2)),
         int(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT)));
  cudaFree(device);
  curandDestroyGenerator(generator);
}

int main() {
  auto normal = [](curandGenerator_t g, float* out, size_t n) { return curandGenerateNormal(g, out, n, 1, 2); };
  auto normalDouble = [](curandGenerator_t g, double* out, size_t n) { return curandGenerateNormalDouble(g, out, n, 1, 2); };
  auto logNormal = [](curandGenerator_t g, float* out, size_t n) { return curandGenerateLogNormal(g, out, n, 0.5f, 0.25f); };
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A}) {
    for (unsigned long long offset : {0ULL, 1000003ULL}) {
      show<unsigned>("bits", true, type, false, offset, curandGenerate);
      show<float>("uniform", true, type, false, offset, curandGenerateUniform);
      show<double>("uniform double", true, type, false, offset, curandGenerateUniformDouble);
      show<float>("normal", false, type, false, offset, normal);
      show<double>("normal double", false, type, false, offset, normalDouble);
    }
    show<float>("log-normal", false, type, false, 0, logNormal);
    show<float>("uniform", true, type, true, 0, curandGenerateUniform);
    showMixedCalls(type);
  }
}
