// cuRAND's host API, with results in NVIDIA's order.
//
// A generator is a row of lanes, each its own subsequence. The lanes take turns, and a turn gives
// one draw's results: a value or a pair, or for Philox always four values.
#include <curand_kernel.h>

#include <cstdio>
#include <type_traits>

#include "../common/support.cuh"

struct curandGenerator_st {
  curandRngType_t type;
  bool on_host;
  cudaStream_t stream = nullptr;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned long long seed = 0;
  unsigned long long position = 0;  // Philox counts results, and the others count turns.
  void* lanes = nullptr;
  bool seeded = false;

  void release_lanes() {
    if (on_host) ::operator delete(lanes);
    else if (lanes) coclpy::libraries::free_on_device(lanes);
    lanes = nullptr, seeded = false;
  }

  ~curandGenerator_st() { release_lanes(); }
};

namespace coclpy::libraries::rand {

using Generator = curandGenerator_st;
using Count = unsigned long long;

template <typename State>
constexpr bool is_philox = std::is_same_v<State, curandStatePhilox4_32_10>;

// A distribution draws `width` values of type Value.

struct Bits {
  using Value = unsigned;
  static constexpr int width = 1;

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const { *out = curand(&state); }
};

template <typename Real>
struct Uniform {
  using Value = Real;
  static constexpr int width = 1;

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const {
    if constexpr (sizeof(Real) == sizeof(float)) *out = curand_uniform(&state);
    else *out = __coclpy_random::fine_uniform(state);
  }
};

template <typename Real>
struct Normal {
  using Value = Real;
  static constexpr int width = 2;
  Real mean, deviation;
  bool exponentiated;

  __host__ __device__ Real shape(Real x) const { return exponentiated ? exp(mean + deviation * x) : mean + deviation * x; }

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const {
    auto store = [&](auto pair) { out[0] = shape(pair.x), out[1] = shape(pair.y); };
    if constexpr (sizeof(Real) == sizeof(float)) store(curand_normal2(&state));
    else store(curand_normal2_double(&state));
  }
};

struct Poisson {
  using Value = unsigned;
  static constexpr int width = 1;
  double mean;

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const { *out = curand_poisson(&state, mean); }
};

// Starts each lane where it would be after `turns` turns of raw bits in all.
template <typename State>
struct Seeding {
  State* lanes;
  Count count, seed, turns;

  __host__ __device__ void operator()(Count lane) const {
    curand_init(seed, lane, (turns / count + (lane < turns % count)) * (is_philox<State> ? 4 : 1), lanes + lane);
  }
};

// Writes `length` results, of which the first is `skipped` into the turn of `first_lane`.
template <typename State, typename Distribution>
struct Drawing {
  static constexpr int per_turn = is_philox<State> ? 4 : Distribution::width;
  State* lanes;
  Index count, first_lane, skipped, length;
  Distribution distribution;
  typename Distribution::Value* out;

  __host__ __device__ void operator()(Index first_turn) const {
    State& lane = lanes[(first_lane + first_turn) % count];
    State state = lane;
    for (Index start = first_turn * per_turn - skipped; start < length; start += count * per_turn) {
      State before = state;
      typename Distribution::Value values[per_turn];
      for (int i = 0; i < per_turn; i += Distribution::width) distribution.draw(state, values + i);
      for (int i = 0; i < per_turn; ++i)
        if (start + i >= 0 && start + i < length) out[start + i] = values[i];
      if (start + per_turn > length) state = before;  // The next call finishes this turn.
    }
    lane = state;
  }
};

template <typename Body>
void for_each_lane(const Generator& generator, Index count, Body body) {
  if (!generator.on_host) return for_each(generator.stream, count, body);
  for (Index lane = 0; lane < count; ++lane) body(lane);
}

inline Count lane_count(const Generator& generator) {
  if (generator.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return 65536;
  return generator.type == CURAND_RNG_PSEUDO_MRG32K3A && generator.ordering != CURAND_ORDERING_PSEUDO_LEGACY ? 81920 : 4096;
}

template <typename State>
void seed_lanes(Generator& generator, Count turns) {
  Count count = lane_count(generator);
  if (!generator.lanes && generator.on_host) generator.lanes = ::operator new(count * sizeof(State));
  if (!generator.lanes) generator.lanes = allocate_on_device(count * sizeof(State));
  for_each_lane(generator, count,
                Seeding<State>{static_cast<State*>(generator.lanes), count, generator.seed, turns});
  generator.seeded = true;
}

template <typename State, typename Distribution>
void generate_with(Generator& generator, Distribution distribution, typename Distribution::Value* out, Index length) {
  constexpr int per_turn = Drawing<State, Distribution>::per_turn, per_position = is_philox<State> ? 1 : per_turn;
  if (length % per_position != 0) throw CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  Count turns = generator.position / (per_turn / per_position), count = lane_count(generator);
  Index skipped = generator.position % (per_turn / per_position);
  if (!generator.seeded) seed_lanes<State>(generator, turns);
  for_each_lane(generator, smaller(count, divide_up(skipped + length, per_turn)),
                Drawing<State, Distribution>{static_cast<State*>(generator.lanes), Index(count), Index(turns % count),
                                             skipped, length, distribution, out});
  generator.position += length / per_position;
}

inline curandStatus_t translate(Failure failure) {
  switch (failure) {
    case Failure::not_initialised: return CURAND_STATUS_NOT_INITIALIZED;
    case Failure::invalid_value: return CURAND_STATUS_OUT_OF_RANGE;
    case Failure::not_supported: return CURAND_STATUS_TYPE_ERROR;
    case Failure::out_of_memory: return CURAND_STATUS_ALLOCATION_FAILED;
    case Failure::execution_failed: break;
  }
  return CURAND_STATUS_LAUNCH_FAILURE;
}

template <typename Work>
curandStatus_t run(Generator* generator, Work work) try {
  return generator ? status_of(translate, work) : CURAND_STATUS_NOT_INITIALIZED;
} catch (curandStatus_t status) {
  return status;
}

template <typename Distribution>
curandStatus_t generate(Generator* generator, Distribution distribution, typename Distribution::Value* out, size_t n) {
  return run(generator, [&] {
    require(out || n == 0);
    switch (generator->type) {
      case CURAND_RNG_PSEUDO_PHILOX4_32_10: return generate_with<curandStatePhilox4_32_10>(*generator, distribution, out, n);
      case CURAND_RNG_PSEUDO_MRG32K3A: return generate_with<curandStateMRG32k3a>(*generator, distribution, out, n);
      default: return generate_with<curandStateXORWOW>(*generator, distribution, out, n);
    }
  });
}

inline curandStatus_t create(curandGenerator_t* generator, curandRngType_t type, bool on_host) {
  return status_of(translate, [&] {
    curandGenerator_t& result = given(generator);
    bool known = type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW ||
                 type == CURAND_RNG_PSEUDO_PHILOX4_32_10 || type == CURAND_RNG_PSEUDO_MRG32K3A;
    if (!known) fprintf(stderr, "coclpy: cuRAND has no generator of type %d; use XORWOW, Philox or MRG32k3a\n", int(type));
    result = known ? new Generator{type, on_host} : nullptr;
    require(known, Failure::not_supported);
  });
}

extern "C" {

curandStatus_t curandGetVersion(int* version) {
  return status_of(translate, [&] { given(version) = CURAND_VERSION; });
}

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  return status_of(translate, [&] {
    given(value) = type == MAJOR_VERSION ? CURAND_VER_MAJOR : type == MINOR_VERSION ? CURAND_VER_MINOR : CURAND_VER_PATCH;
  });
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) { return create(generator, type, false); }

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return run(generator, [&] { delete generator; });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return run(generator, [&] { generator->stream = stream; });
}

// A new seed keeps the position.
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return run(generator, [&] { generator->seed = seed, generator->seeded = false; });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return run(generator, [&] { generator->position = offset, generator->seeded = false; });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return run(generator, [&] {
    require(ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_DYNAMIC);
    require(ordering != CURAND_ORDERING_PSEUDO_SEEDED);
    generator->ordering = ordering;
    generator->release_lanes();
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) { return generate(generator, Bits{}, nullptr, 0); }

// These two are for quasirandom generators alone.

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned) {
  return run(generator, [] { throw Failure::not_supported; });
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long*, size_t) {
  return run(generator, [] { throw Failure::not_supported; });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t n) { return generate(generator, Bits{}, out, n); }

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* out, size_t n, double mean) {
  return mean > 0 && mean <= 400000 ? generate(generator, Poisson{mean}, out, n) : CURAND_STATUS_OUT_OF_RANGE;
}

#define COCLPY_REAL_DISTRIBUTIONS(Real, Suffix)                                                                       \
  curandStatus_t curandGenerateUniform##Suffix(curandGenerator_t generator, Real* out, size_t n) {                    \
    return generate(generator, Uniform<Real>{}, out, n);                                                              \
  }                                                                                                                   \
  curandStatus_t curandGenerateNormal##Suffix(curandGenerator_t generator, Real* out, size_t n, Real mean, Real stddev) { \
    return generate(generator, Normal<Real>{mean, stddev, false}, out, n);                                            \
  }                                                                                                                   \
  curandStatus_t curandGenerateLogNormal##Suffix(curandGenerator_t generator, Real* out, size_t n, Real mean, Real stddev) { \
    return generate(generator, Normal<Real>{mean, stddev, true}, out, n);                                             \
  }
COCLPY_REAL_DISTRIBUTIONS(float, )
COCLPY_REAL_DISTRIBUTIONS(double, Double)

}  // extern "C"
}  // namespace coclpy::libraries::rand
