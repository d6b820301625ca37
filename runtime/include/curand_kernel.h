// cuRAND's device API. It needs no library.
#pragma once
#define CURAND_KERNEL_H_

#include "coclpy/curand/distributions.h"
#include "coclpy/curand/sobol.h"
#include "coclpy/curand/twister.h"
#include "curand.h"

#define COCLPY_RANDOM_API(State)                                                                                  \
  COCLPY_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, \
                                 State* state) {                                                                  \
    State fresh = State();                                                                                        \
    __coclpy_random::seed(fresh, seed);                                                                           \
    __coclpy_random::skip(fresh, subsequence, offset);                                                            \
    *state = fresh;                                                                                               \
  }                                                                                                               \
  COCLPY_RANDOM void skipahead(unsigned long long n, State* state) { __coclpy_random::skip(*state, 0, n); }       \
  COCLPY_RANDOM unsigned curand(State* state) { return __coclpy_random::next(*state); }                           \
  COCLPY_RANDOM float curand_uniform(State* state) { return __coclpy_random::uniform(*state); }                   \
  COCLPY_RANDOM double curand_uniform_double(State* state) { return __coclpy_random::uniform_double(*state); }    \
  COCLPY_RANDOM unsigned curand_poisson(State* state, double mean) { return __coclpy_random::poisson(*state, mean); } \
  COCLPY_RANDOM_NORMALS(State, float, )                                                                           \
  COCLPY_RANDOM_NORMALS(State, double, _double)

#define COCLPY_RANDOM_NORMALS(State, Real, suffix)                                                                \
  COCLPY_RANDOM Real##2 curand_normal2##suffix(State* state) { return __coclpy_random::normal_pair##suffix(*state); } \
  COCLPY_RANDOM Real##2 curand_log_normal2##suffix(State* state, Real mean, Real deviation) {                     \
    Real##2 pair = curand_normal2##suffix(state);                                                                 \
    return make_##Real##2(exp(mean + deviation * pair.x), exp(mean + deviation * pair.y));                        \
  }                                                                                                               \
  COCLPY_RANDOM Real curand_normal##suffix(State* state) {                                                        \
    return __coclpy_random::one_of_pair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,            \
                                        __coclpy_random::kSpareNormal, [=] { return curand_normal2##suffix(state); }); \
  }                                                                                                               \
  COCLPY_RANDOM Real curand_log_normal##suffix(State* state, Real mean, Real deviation) {                         \
    return __coclpy_random::one_of_pair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,            \
                                        __coclpy_random::kSpareLogNormal,                                         \
                                        [=] { return curand_log_normal2##suffix(state, mean, deviation); });      \
  }

COCLPY_RANDOM_API(curandStateXORWOW)
COCLPY_RANDOM_API(curandStatePhilox4_32_10)
COCLPY_RANDOM_API(curandStateMRG32k3a)
#undef COCLPY_RANDOM_API
#undef COCLPY_RANDOM_NORMALS

COCLPY_RANDOM void skipahead_sequence(unsigned long long n, curandStateXORWOW* state) { __coclpy_random::skip(*state, n, 0); }
COCLPY_RANDOM void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10* state) {
  __coclpy_random::skip(*state, n, 0);
}

// MRG32k3a has two levels: 2^76 and 2^127 draws.
COCLPY_RANDOM void skipahead_subsequence(unsigned long long n, curandStateMRG32k3a* state) {
  __coclpy_random::skip(*state, n, 0);
}
COCLPY_RANDOM void skipahead_sequence(unsigned long long n, curandStateMRG32k3a* state) {
  __coclpy_random::jump(*state, n, 127);
}

template <typename Word, bool kScrambled>
COCLPY_RANDOM unsigned curand_poisson(curandStateSobol<Word, kScrambled>* state, double mean) {
  return __coclpy_random::poisson_by_inversion(curand_uniform_double(state), mean);
}

// Philox's wide draws. The parts of a braced list are evaluated in order.

COCLPY_RANDOM uint4 curand4(curandStatePhilox4_32_10* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}

COCLPY_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}

COCLPY_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  return {__coclpy_random::fine_uniform(*state), __coclpy_random::fine_uniform(*state)};
}

COCLPY_RANDOM uint4 curand_poisson4(curandStatePhilox4_32_10* state, double mean) {
  return {curand_poisson(state, mean), curand_poisson(state, mean), curand_poisson(state, mean), curand_poisson(state, mean)};
}

#define COCLPY_RANDOM_TWO_PAIRS(Real, first_and_second)      \
  Real##2 low = first_and_second, high = first_and_second; \
  return {low.x, low.y, high.x, high.y}

COCLPY_RANDOM double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  COCLPY_RANDOM_TWO_PAIRS(double, curand_uniform2_double(state));
}

COCLPY_RANDOM float4 curand_normal4(curandStatePhilox4_32_10* state) { COCLPY_RANDOM_TWO_PAIRS(float, curand_normal2(state)); }

COCLPY_RANDOM double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  COCLPY_RANDOM_TWO_PAIRS(double, curand_normal2_double(state));
}

COCLPY_RANDOM float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean, float deviation) {
  COCLPY_RANDOM_TWO_PAIRS(float, curand_log_normal2(state, mean, deviation));
}

COCLPY_RANDOM double4 curand_log_normal4_double(curandStatePhilox4_32_10* state, double mean, double deviation) {
  COCLPY_RANDOM_TWO_PAIRS(double, curand_log_normal2_double(state, mean, deviation));
}

#undef COCLPY_RANDOM_TWO_PAIRS

#ifdef __CUDA__
#define COCLPY_TWISTER_API(Real, suffix)                                                                          \
  __device__ inline Real curand_uniform##suffix(curandStateMtgp32* state) {                                       \
    return __coclpy_random::as_uniform(curand(state), Real());                                                    \
  }                                                                                                               \
  __device__ inline Real curand_normal##suffix(curandStateMtgp32* state) {                                        \
    return __coclpy_random::as_normal<Real>(curand(state));                                                       \
  }                                                                                                               \
  __device__ inline Real curand_log_normal##suffix(curandStateMtgp32* state, Real mean, Real deviation) {         \
    return exp(mean + deviation * curand_normal##suffix(state));                                                  \
  }

__device__ inline unsigned curand(curandStateMtgp32* state) { return __coclpy_random::next(*state); }
COCLPY_TWISTER_API(float, )
COCLPY_TWISTER_API(double, _double)
#undef COCLPY_TWISTER_API
__device__ inline unsigned curand_poisson(curandStateMtgp32* state, double mean) {
  return __coclpy_random::poisson_by_inversion(curand_uniform_double(state), mean);
}
#endif
