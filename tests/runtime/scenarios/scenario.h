// Scenarios check themselves. The program runs those named on its command line.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define RETURNS(error, ...) expect_error(error, __VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) RETURNS(cudaSuccess, __VA_ARGS__)
#define SCENARIO(name)                                        \
  static void name();                                         \
  static const bool has_##name = (scenarios()[#name] = name); \
  static void name()

inline std::map<std::string, void (*)()>& scenarios() {
  static std::map<std::string, void (*)()> all;
  return all;
}

inline void expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: not so: %s\n", file, line, text);
  exit(1);
}

inline void expect_error(int wanted, int error, const char* text, const char* file, int line) {
  if (error != wanted) fprintf(stderr, "got %s\n", cudaGetErrorName(cudaError_t(error)));
  expect(error == wanted, text, file, line);
  if (wanted != cudaSuccess) cudaGetLastError();
}

// Most scenarios share these two kernels and this block, so that the driver has little to build.
constexpr int kCount = 32;
constexpr size_t kBytes = kCount * sizeof(int);

struct Link {
  Link* next;
  int* values;
};

// data = data * 3 + key, which shows the order of launches.
__global__ void step(int* data, int key);
// Adds 1 to the values of every link.
__global__ void walk(Link first);

inline int* device_zeros() {
  int* data;
  OK(cudaMalloc(&data, kBytes));
  OK(cudaMemset(data, 0, kBytes));
  return data;
}

inline int first_of(const int* data) {
  int value;
  OK(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDefault));
  return value;
}
