// Compares results with the standard library's, for the CCCL programs.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

inline int failures = 0;

inline void expect(const char* name, bool right) {
  printf("%s %s\n", name, right ? "matches" : "DIFFERS");
  fflush(stdout);
  failures += !right;
}

// `got` may be longer than `wanted`.
template <typename T>
void expect(const char* name, const thrust::device_vector<T>& got, const std::vector<T>& wanted) {
  thrust::host_vector<T> host = got;
  expect(name, host.size() >= wanted.size() && std::equal(wanted.begin(), wanted.end(), host.begin()));
}

inline std::vector<int> scattered(int n, int modulus) {
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i) values[i] = (i * 2654435761u >> 9) % modulus;
  return values;
}

inline int finish() {
  expect("status", cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess);
  if (!failures) puts("all match");
  return failures;
}
