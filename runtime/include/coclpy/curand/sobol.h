// Sobol's sequences, in the order of the Gray code. A state is one dimension.
#pragma once

#include "distributions.h"

template <typename Word, bool kIsScrambled>
struct curandStateSobol {
  Word i, x, c, direction_vectors[8 * sizeof(Word)];
};

typedef curandStateSobol<unsigned, false> curandStateSobol32, curandStateSobol32_t;
typedef curandStateSobol<unsigned, true> curandStateScrambledSobol32, curandStateScrambledSobol32_t;
typedef curandStateSobol<unsigned long long, false> curandStateSobol64, curandStateSobol64_t;
typedef curandStateSobol<unsigned long long, true> curandStateScrambledSobol64, curandStateScrambledSobol64_t;

namespace __coclpy_random {

template <typename Word>
COCLPY_RANDOM Word sobol_point(const Word* directions, Word scramble, Word number) {
  for (Word gray = number ^ number >> 1; gray; gray &= gray - 1) scramble ^= directions[__builtin_ctzll(gray)];
  return scramble;
}

COCLPY_RANDOM float as_uniform(unsigned x, float) { return x * kTwoToMinus32 + kTwoToMinus32 / 2; }
COCLPY_RANDOM float as_uniform(u64 x, float) { return as_uniform(unsigned(x >> 32), 0.0f); }
COCLPY_RANDOM double as_uniform(unsigned x, double) { return (x + 1.0) * kTwoToMinus32; }
COCLPY_RANDOM double as_uniform(u64 x, double) { return (x >> 11) * kTwoToMinus53 + kTwoToMinus53 / 2; }

#ifdef __CUDA__
// By the inverse of the distribution. The upper half mirrors the lower, which keeps its tail as fine.
template <typename Real, typename Word>
COCLPY_RANDOM Real as_normal(Word x) {
  const bool is_upper = x >> (8 * sizeof x - 1);
  const Word lower = is_upper ? ~x : x;
  const Real tail = sizeof x == 4 ? (lower + Real(0.5)) * kTwoToMinus32 : as_uniform(lower, Real());
  return is_upper ? -normcdfinv(tail) : normcdfinv(tail);
}
#endif

}  // namespace __coclpy_random

#define COCLPY_SOBOL(Result) \
  template <typename Word, bool kIsScrambled> \
  COCLPY_RANDOM Result
#define COCLPY_SOBOL_STATE curandStateSobol<Word, kIsScrambled>* state

COCLPY_SOBOL(void) skipahead(unsigned long long n, COCLPY_SOBOL_STATE) {
  state->x = __coclpy_random::sobol_point(state->direction_vectors, state->c, state->i += n);
}

COCLPY_SOBOL(void) curand_init(const Word* directions, unsigned long long scramble, unsigned long long offset, COCLPY_SOBOL_STATE) {
  for (unsigned bit = 0; bit < 8 * sizeof(Word); ++bit) state->direction_vectors[bit] = directions[bit];
  state->i = 0, state->c = scramble;
  skipahead(offset, state);
}

COCLPY_SOBOL(void) curand_init(const Word* directions, unsigned long long offset, COCLPY_SOBOL_STATE) {
  curand_init(directions, 0, offset, state);
}

COCLPY_SOBOL(Word) curand(COCLPY_SOBOL_STATE) {
  const Word result = state->x;
  ++state->i;
  state->x ^= state->direction_vectors[state->i ? __builtin_ctzll(state->i) : 8 * sizeof(Word) - 1];
  return result;
}

COCLPY_SOBOL(float) curand_uniform(COCLPY_SOBOL_STATE) { return __coclpy_random::as_uniform(curand(state), 0.0f); }
COCLPY_SOBOL(double) curand_uniform_double(COCLPY_SOBOL_STATE) { return __coclpy_random::as_uniform(curand(state), 0.0); }

#ifdef __CUDA__
COCLPY_SOBOL(float) curand_normal(COCLPY_SOBOL_STATE) { return __coclpy_random::as_normal<float>(curand(state)); }
COCLPY_SOBOL(double) curand_normal_double(COCLPY_SOBOL_STATE) { return __coclpy_random::as_normal<double>(curand(state)); }
COCLPY_SOBOL(float) curand_log_normal(COCLPY_SOBOL_STATE, float mean, float deviation) { return exp(mean + deviation * curand_normal(state)); }
COCLPY_SOBOL(double) curand_log_normal_double(COCLPY_SOBOL_STATE, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}
#endif

#undef COCLPY_SOBOL_STATE
#undef COCLPY_SOBOL
