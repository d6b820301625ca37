// Evaluates a list of expressions for many inputs on the device, and prints a hash for each.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

using u32 = unsigned;
using u64 = unsigned long long;

template <class T>
__device__ u64 digest(T value) {
  u64 words[2] = {};
  memcpy(words, &value, sizeof value);
  return words[0] + 3 * words[1];
}
// Which NaN a float operation gives is left open.
__device__ inline u64 digest(float value) { return value != value ? 1234 : __float_as_uint(value); }

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  printf("%s\n", cudaGetErrorName(error));
  exit(1);
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* device;
  check(cudaMalloc(&device, values.size() * sizeof(T)));
  check(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

inline u32 random_word() {
  static u64 state = 1;
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return state >> 32;
}

// Three columns of `count` words: every pair of `edges`, then random ones.
inline u32* operands(const std::vector<u32>& edges, size_t count, u32 (*random)() = random_word) {
  std::vector<u32> words(3 * count);
  for (u32& word : words) word = random();
  for (size_t i = 0, n = edges.size(); i < n * n; ++i) {
    words[i] = edges[i % n];
    words[count + i] = edges[i / n];
    words[2 * count + i] = edges[(i / n + 3 * i) % n];
  }
  return upload(words);
}

// Runs `launch(out)`, which fills a row of `count` results for each name. VERBOSE=1 lists them.
template <class Launch>
void report(std::vector<const char*> names, size_t count, Launch launch) {
  std::vector<u64> results(names.size() * count);
  u64* out = upload(results);
  launch(out);
  check(cudaGetLastError());
  check(cudaMemcpy(results.data(), out, results.size() * sizeof(u64), cudaMemcpyDeviceToHost));
  for (size_t row = 0; row < names.size(); ++row) {
    u32 hash = 2166136261u;
    for (size_t i = row * count; i < (row + 1) * count; ++i) {
      for (int shift = 0; shift < 64; shift += 8)
        hash = (hash ^ (results[i] >> shift & 255)) * 16777619;
      if (getenv("VERBOSE")) printf("%llx ", results[i]);
    }
    printf("%08x %s\n", hash, names[row]);
  }
}

#define NAME(...) #__VA_ARGS__,
// Expects `out`, the thread's index `i`, and `count`.
#define EVALUATE(...) out[i] = digest(__VA_ARGS__), out += count;
