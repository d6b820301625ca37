// MTGP32: a Mersenne twister whose state a block of up to 256 threads shares.
#pragma once

#include "generators.h"

// Each table is linear in its 4 bits, so only its value for each bit is kept.
typedef struct mtgp32_params_fast {
  int pos, sh1, sh2;
  unsigned recursion[4], tempering[4];
} mtgp32_params_fast_t;

typedef struct mtgp32_kernel_params {
  mtgp32_params_fast_t sets[200];
} mtgp32_kernel_params_t;

typedef struct curandStateMtgp32 {
  unsigned s[1024];
  int offset, pIdx;
  mtgp32_kernel_params_t* k;
} curandStateMtgp32_t;

namespace __coclpy_random {

constexpr int kTwisterWords = 351;

COCLPY_RANDOM unsigned look_up(const unsigned* table, unsigned bits) {
  return (bits & 1) * table[0] ^ (bits >> 1 & 1) * table[1] ^ (bits >> 2 & 1) * table[2] ^ (bits >> 3 & 1) * table[3];
}

// The draw that lies `ahead` of the state's offset.
COCLPY_RANDOM unsigned twist(curandStateMtgp32& state, const mtgp32_params_fast_t& set, unsigned ahead) {
  auto word = [&](unsigned distance) -> unsigned& { return state.s[(state.offset + ahead + distance) % 1024]; };
  unsigned x = (word(0) & 0xfff80000) ^ word(1), helper = word(set.pos - 1);
  x ^= x << set.sh1 ^ word(set.pos) >> set.sh2;
  word(kTwisterWords) = x ^= look_up(set.recursion, x);
  helper ^= helper >> 16;
  return x ^ look_up(set.tempering, helper ^ helper >> 8);
}

inline void seed(curandStateMtgp32& state, const mtgp32_params_fast_t& set, int number, u64 seed) {
  const unsigned hidden = set.recursion[2] ^ set.recursion[3] << 16, folded = hidden + (hidden >> 16);
  state = {{unsigned(seed ^ seed >> 32) + number + 1}, 0, number, nullptr};
  for (unsigned i = 1; i < kTwisterWords; ++i) {
    const unsigned start = i == 1 ? hidden : ((folded + (folded >> 8)) & 0xff) * 0x01010101;
    state.s[i] = start ^ (1812433253 * (state.s[i - 1] ^ state.s[i - 1] >> 30) + i);
  }
}

#ifdef __CUDA__
__device__ inline unsigned next(curandStateMtgp32& state) {
  const unsigned rank = __coclpy::thread_rank(), result = twist(state, state.k->sets[state.pIdx], rank);
  __syncthreads();
  if (rank == 0) state.offset = (state.offset + blockDim.x * blockDim.y * blockDim.z) % 1024;
  __syncthreads();
  return result;
}
#endif

}  // namespace __coclpy_random
