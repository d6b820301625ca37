// cuRAND's pseudorandom generators: their states, seeding, stepping and skipping ahead.
#pragma once

#include "../../cuda_runtime.h"

#define COCLPY_RANDOM __host__ __device__ inline

// Normal values come in pairs; a state keeps the second for the next call.
#define COCLPY_SPARE_NORMALS                   \
  int boxmuller_flag, boxmuller_flag_double; \
  float boxmuller_extra;                       \
  double boxmuller_extra_double

struct curandStateXORWOW {
  unsigned d, v[5];
  COCLPY_SPARE_NORMALS;
};

struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // How many words of `output` have been used.
  COCLPY_SPARE_NORMALS;
};

struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  COCLPY_SPARE_NORMALS;
};

#undef COCLPY_SPARE_NORMALS

typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;

namespace __coclpy_random {

typedef unsigned long long u64;

// XORWOW: Marsaglia, "Xorshift RNGs" (2003). Subsequences are 2^67 draws apart.

constexpr unsigned kWeylStep = 362437;

COCLPY_RANDOM void xorshift(unsigned (&v)[5]) {
  unsigned t = v[0] ^ v[0] >> 2;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
  v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

// Takes 2^power steps in 160. The step is linear, so any number of them is a polynomial in one
// (Haramoto and others, "Efficient jump ahead for F2-linear random number generators", 2008).
COCLPY_RANDOM void jump(unsigned (&v)[5], int power) {
  static const unsigned polynomials[][5] = {
#include "xorwow_jumps.h"
  };
  unsigned sum[5] = {};
#pragma unroll 1
  for (int word = 0; word < 5; ++word) {
    unsigned terms = polynomials[power][word];
#pragma unroll 1
    for (int bit = 0; bit < 32; ++bit, terms >>= 1) {
      for (int i = 0; i < 5; ++i) sum[i] ^= v[i] & -(terms & 1);
      xorshift(v);
    }
  }
  for (int i = 0; i < 5; ++i) v[i] = sum[i];
}

COCLPY_RANDOM void jump_each_bit(unsigned (&v)[5], u64 count, int power) {
  for (; count; count >>= 1, ++power)
    if (count & 1) jump(v, power);
}

COCLPY_RANDOM void skip(curandStateXORWOW& state, u64 subsequences, u64 draws) {
  jump_each_bit(state.v, subsequences, 67);
  jump_each_bit(state.v, draws, 0);
  state.d += kWeylStep * unsigned(draws);
}

COCLPY_RANDOM void seed(curandStateXORWOW& state, u64 value) {
  unsigned low = 1099087573u * (unsigned(value) ^ 0xaad26b49u), high = 2591861531u * (unsigned(value >> 32) ^ 0xf7dcefddu);
  state.d = 6615241 + low + high;
  state.v[0] = 123456789 + low, state.v[1] = 362436069 ^ low;
  state.v[2] = 521288629 + high, state.v[3] = 88675123 ^ high;
  state.v[4] = 5783321 + low;
}

COCLPY_RANDOM unsigned next(curandStateXORWOW& state) {
  xorshift(state.v);
  state.d += kWeylStep;
  return state.v[4] + state.d;
}

// Philox: Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011). The counter's
// upper half is the subsequence.

COCLPY_RANDOM uint4 philox(uint4 block, uint2 key) {
#pragma unroll
  for (int round = 0; round < 10; ++round) {
    u64 first = u64(0xd2511f53u) * block.x, second = u64(0xcd9e8d57u) * block.z;
    block = make_uint4(unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second), unsigned(first >> 32) ^ block.w ^ key.y,
                       unsigned(first));
    key.x += 0x9e3779b9u, key.y += 0xbb67ae85u;
  }
  return block;
}

COCLPY_RANDOM void skip(curandStatePhilox4_32_10& state, u64 subsequences, u64 draws) {
  unsigned used = state.STATE + unsigned(draws % 4);
  u64 blocks = draws / 4 + used / 4;
  u64 low = (u64(state.ctr.y) << 32 | state.ctr.x) + blocks;
  u64 high = (u64(state.ctr.w) << 32 | state.ctr.z) + subsequences + (low < blocks);
  state.ctr = make_uint4(unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32));
  state.STATE = used % 4;
  state.output = philox(state.ctr, state.key);
}

COCLPY_RANDOM void seed(curandStatePhilox4_32_10& state, u64 value) {
  state.key = make_uint2(unsigned(value), unsigned(value >> 32));
}

COCLPY_RANDOM unsigned next(curandStatePhilox4_32_10& state) {
  uint4 words = state.output;
  unsigned used = state.STATE;
  if (used == 3) skip(state, 0, 1);
  else state.STATE = used + 1;
  return used == 0 ? words.x : used == 1 ? words.y : used == 2 ? words.z : words.w;
}

// MRG32k3a: L'Ecuyer, "Good parameters and implementations for combined multiple recursive random
// number generators" (1999). Subsequences are 2^76 draws apart.

// x[n] = (A1 x[n-1] + A2 x[n-2] - MinusA3 x[n-3]) mod Modulus. Arrays hold the oldest term first.
template <unsigned Modulus, unsigned A1, unsigned A2, unsigned MinusA3>
struct Recurrence {
  static constexpr unsigned modulus = Modulus;

  COCLPY_RANDOM static unsigned multiply_add(unsigned a, unsigned b, unsigned c) { return (u64(a) * b + c) % Modulus; }

  COCLPY_RANDOM static unsigned step(unsigned (&x)[3]) {
    unsigned next = (u64(A1) * x[2] + u64(A2) * x[1] + u64(MinusA3) * (Modulus - x[0])) % Modulus;
    x[0] = x[1], x[1] = x[2], x[2] = next;
    return next;
  }

  // Multiplies by t, modulo the characteristic polynomial.
  COCLPY_RANDOM static void shift(unsigned (&p)[3]) {
    unsigned top = p[2];
    p[2] = multiply_add(top, A1, p[1]), p[1] = multiply_add(top, A2, p[0]);
    p[0] = multiply_add(top, Modulus - MinusA3, 0);
  }

  // Replaces x by polynomial(advance) applied to x.
  template <void Advance(unsigned (&)[3])>
  COCLPY_RANDOM static void apply(const unsigned (&polynomial)[3], unsigned (&x)[3]) {
    unsigned sum[3] = {}, moving[3] = {x[0], x[1], x[2]};
    for (int term = 0; term < 3; ++term) {
      for (int i = 0; i < 3; ++i) sum[i] = multiply_add(polynomial[term], moving[i], sum[i]);
      Advance(moving);
    }
    for (int i = 0; i < 3; ++i) x[i] = sum[i];
  }

  COCLPY_RANDOM static void advance(unsigned (&x)[3]) { step(x); }

  // Takes count * 2^power steps.
  COCLPY_RANDOM static void jump(unsigned (&x)[3], u64 count, int power) {
    unsigned polynomial[3] = {0, 1, 0};
#pragma unroll 1
    for (; count; --power) {
      if (power <= 0 && count & 1) apply<advance>(polynomial, x);
      if (power <= 0) count >>= 1;
      apply<shift>(polynomial, polynomial);
    }
  }
};

typedef Recurrence<4294967087u, 0, 1403580, 810728> First;
typedef Recurrence<4294944443u, 527612, 0, 1370589> Second;

COCLPY_RANDOM void jump(curandStateMRG32k3a& state, u64 count, int power) {
  First::jump(state.s1, count, power);
  Second::jump(state.s2, count, power);
}

COCLPY_RANDOM void skip(curandStateMRG32k3a& state, u64 subsequences, u64 draws) {
  jump(state, subsequences, 76);
  jump(state, draws, 0);
}

COCLPY_RANDOM void seed(curandStateMRG32k3a& state, u64 value) {
  unsigned low = value ? unsigned(value) ^ 0x55555555u : 1, high = value ? unsigned(value >> 32) ^ 0xaaaaaaaau : 1;
  for (int i = 0; i < 3; ++i) {
    state.s1[i] = First::multiply_add(12345, i == 1 ? high : low, 0);
    state.s2[i] = Second::multiply_add(12345, i == 1 ? low : high, 0);
  }
}

// From 1 to the first modulus.
COCLPY_RANDOM unsigned combined(curandStateMRG32k3a& state) {
  unsigned first = First::step(state.s1), second = Second::step(state.s2);
  return first - second + (first > second ? 0 : First::modulus);
}

COCLPY_RANDOM unsigned next(curandStateMRG32k3a& state) { return unsigned(combined(state) * 1.000000048662); }

}  // namespace __coclpy_random
