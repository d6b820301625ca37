// Turns a generator's bits into uniform, normal and Poisson values.
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "generators.h"

namespace __coclpy_random {

constexpr float kTwoToMinus32 = 1 / 4294967296.0f, kTurn = 6.2831855f;
constexpr double kTwoToMinus53 = 1 / 9007199254740992.0, kPreciseTurn = 6.283185307179586;

// Uniform values lie in (0, 1].

template <typename State>
COCLPY_RANDOM float uniform(State& state) { return next(state) * kTwoToMinus32 + kTwoToMinus32 / 2; }

// With 53 random bits, where the generator's draws allow.
template <typename State>
COCLPY_RANDOM double fine_uniform(State& state) {
  u64 low = next(state), high = next(state);
  return (low ^ high << 21) * kTwoToMinus53 + kTwoToMinus53 / 2;
}

COCLPY_RANDOM double fine_uniform(curandStateMRG32k3a& state) { return combined(state) * (1.0 / First::modulus); }
COCLPY_RANDOM float uniform(curandStateMRG32k3a& state) { return float(fine_uniform(state)); }

template <typename State>
COCLPY_RANDOM double uniform_double(State& state) { return fine_uniform(state); }

COCLPY_RANDOM double uniform_double(curandStatePhilox4_32_10& state) { return (next(state) + 1.0) * kTwoToMinus32; }

// Box and Muller's transform.

template <typename State>
COCLPY_RANDOM float2 normal_pair(State& state) {
  float radius = sqrtf(-2 * logf(uniform(state))), angle = kTurn * uniform(state);
  return make_float2(radius * sinf(angle), radius * cosf(angle));
}

template <typename State>
COCLPY_RANDOM double2 normal_pair_double(State& state) {
  double radius = sqrt(-2 * log(fine_uniform(state))), angle = kPreciseTurn * fine_uniform(state);
  return make_double2(radius * sin(angle), radius * cos(angle));
}

enum Spare { kNoSpare, kSpareNormal, kSpareLogNormal };

// One value of a pair, keeping the other for the next call that wants the same kind.
template <typename Real, typename DrawPair>
COCLPY_RANDOM Real one_of_pair(int& spare_kind, Real& spare, Spare kind, DrawPair draw_pair) {
  bool has_spare = spare_kind == kind;
  spare_kind = has_spare ? kNoSpare : kind;
  if (has_spare) return spare;
  auto pair = draw_pair();
  spare = pair.y;
  return pair.x;
}

// Knuth's product of uniforms, whose cost grows with the mean.
template <typename State>
COCLPY_RANDOM unsigned poisson_by_product(State& state, float mean) {
  unsigned count = 0;
  for (float product = expf(mean) * uniform(state); product > 1; product *= uniform(state)) ++count;
  return count;
}

// Hörmann, "The transformed rejection method for generating Poisson random variables" (1993).
template <typename State>
COCLPY_RANDOM unsigned poisson_by_rejection(State& state, double mean) {
  double b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059;
  for (;;) {
    double u = uniform_double(state) - 0.5, v = uniform_double(state), edge = 0.5 - fabs(u);
    if (edge < 0.013 && v > edge) continue;
    double k = floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return unsigned(k);
    double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (k >= 0 && log(height) <= k * log(mean) - mean - lgamma(k + 1)) return unsigned(k);
  }
}

// From one draw, for generators whose threads must keep in step. The tails left out are below 2^-53.
COCLPY_RANDOM unsigned poisson_by_inversion(double uniform, double mean) {
  if (!(mean > 0)) return 0;
  const double reach = 9 * sqrt(mean) + 20;
  double k = floor(fmax(0.0, mean - reach)), chance = exp(k * log(mean) - mean - lgamma(k + 1));
  for (double sum = chance; sum < uniform && k < mean + reach; sum += chance) chance *= mean / ++k;
  return unsigned(k);
}

template <typename State>
COCLPY_RANDOM unsigned poisson(State& state, double mean) {
  return mean >= 64 ? poisson_by_rejection(state, mean) : poisson_by_product(state, float(mean));
}

}  // namespace __coclpy_random
