// One large copy between host and device. The second argument picks the direction and the memory.
#include <string>

#include "bench.h"

int main(int argc, char** argv) {
  const std::string mode = argc > 2 ? argv[2] : "up_pageable";
  bench::start("copies", std::min(argc, 2), argv);
  const size_t n = bench::large ? 64 << 20 : 8 << 20, bytes = n * sizeof(float);
  const bool up = mode.rfind("up", 0) == 0;
  auto source = bench::randomFloats(n, 1, 1, 2);
  float* target = bench::allocate<float>(n);

  std::vector<float> pageable(n);
  float* host = pageable.data();
  if (mode.find("pinned") != std::string::npos) CHECK(cudaMallocHost(&host, bytes));
  for (size_t i = 0; i < n; ++i) host[i] = up ? source[i] : 0;

  float ms = bench::medianMs([&] {
    if (up) CHECK(cudaMemcpy(target, host, bytes, cudaMemcpyHostToDevice));
    else CHECK(cudaMemcpy(host, source.device, bytes, cudaMemcpyDeviceToHost));
  });
  if (!up) CHECK(cudaMemcpy(target, host, bytes, cudaMemcpyHostToDevice));
  return bench::finish(bench::matches(target, n, 1 << 20, 0, 0, [&](size_t i) { return source[i]; }), ms);
}
