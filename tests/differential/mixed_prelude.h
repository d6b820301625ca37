// What the kernels of random_mixed.py share. lockstep_model.py gives each name the same meaning.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

typedef unsigned u32;
typedef unsigned long long u64;
constexpr u32 kSlots = 224, kWords = 4096;

struct State {
  double d0[kSlots], d1[kSlots], board[kSlots];
  float f0[kSlots], f1[kSlots];
  u32 v0[kSlots], v1[kSlots], b0[kSlots], marks[kSlots], steps[kSlots], totals[8], flags[2];
};

#define pick(test, yes, no) ((test) ? (yes) : (no))
// The bits of a NaN that comes out of arithmetic are not defined.
template <class Real>
__device__ Real number(Real x) { return x == x ? x : Real(1.5); }
__device__ u32 bits(float x) { return __float_as_uint(x); }
__device__ u32 bits(double x) { return __double2hiint(x) * 3u + __double2loint(x); }

__device__ void add_by_swapping(u32* total, u32 amount) {
  for (u32 seen = 0, assumed = 1; seen != assumed;)
    assumed = seen, seen = atomicCAS(total, assumed, assumed + amount);
}
__device__ u32 wait_by_reading(volatile u32* flag) {
  u32 seen;
  while (!(seen = *flag)) {}
  return seen;
}
__device__ u32 wait_by_adding(u32* flag) {
  u32 seen;
  while (!(seen = atomicAdd(flag, 0))) {}
  return seen;
}
__device__ u32 wait_by_swapping(u32* flag) {
  u32 seen = 0, assumed;
  do assumed = seen, seen = atomicCAS(flag, assumed, assumed);
  while (seen != assumed || !seen);
  return seen;
}

// Each word is a float worth trying, and each pair of words a double.
u32 first_word(u32 index) {
  static const u32 special[] = {0,          0x80000000, 0x7f800000, 0xfff00000,
                                0x7fc12345, 0xffa00001, 0x7ff40001, 0x00012345};
  const u32 pair = index / 2 * 2654435761u >> 16, own = index * index * 2246822519u + index;
  if (pair % 4 == 0) return index % 2 ? special[pair / 4 % 8] : 0;
  return pair % 4 == 1 && index % 2 == 0 ? special[pair / 4 % 8]
                                         : ((own ^ own >> 15) & 0x81ffffff) + 0x3f000000;
}

// `p` and `q` count elements from the start of a buffer, which is one and the same if `overlaps`.
struct Launch {
  int p, q, overlaps, n;
};

template <class Element, class Count>
void check(int seed, void (*kernel)(Element*, Element*, State*, Count, Count), dim3 shape,
           int pitch, std::initializer_list<Launch> launches) {
  static u32 first[3][kWords], last[kWords], *buffers[3];
  for (u32 b = 0; b < 3; ++b) {
    if (!buffers[b]) {
      cudaMalloc(&buffers[b], sizeof last);
      for (u32 i = 0; i < kWords; ++i) first[b][i] = first_word(b * kWords + i);
    }
    cudaMemcpy(buffers[b], first[b], sizeof last, cudaMemcpyHostToDevice);
  }
  for (Launch each : launches)
    kernel<<<2, shape, kSlots * sizeof(Element)>>>((Element*)buffers[0] + each.p,
                                                   (Element*)buffers[!each.overlaps] + each.q,
                                                   (State*)buffers[2], each.n, pitch);
  u64 digests[3] = {};
  for (u32 b = 0; b < 3; ++b) {
    cudaMemcpy(last, buffers[b], sizeof last, cudaMemcpyDeviceToHost);
    for (u32 i = 0; i < kWords; ++i) digests[b] += (last[i] ^ last[i] >> 15) * (i * i * 2ull + 1);
  }
  if (cudaError_t error = cudaGetLastError()) printf("%d %s\n", seed, cudaGetErrorName(error));
  else printf("%d %llx %llx %llx\n", seed, digests[0], digests[1], digests[2]);
  fflush(stdout);
}
