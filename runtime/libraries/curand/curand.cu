// cuRAND's host API, with results in NVIDIA's order.
//
// A generator is a row of lanes, each its own subsequence. The lanes take turns, and a turn gives
// one draw's results: a value or a pair, or for Philox always four values.
#include <curand_kernel.h>
#include <curand_mtgp32dc_p_11213.h>

#include <functional>
#include <type_traits>

#include "../common/staging.cuh"
#include "directions.cuh"

struct curandGenerator_st {
  curandRngType_t type;
  bool on_host;
  cudaStream_t stream = nullptr;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned long long seed = 0;
  unsigned long long position = 0;  // Philox counts results, and the others count turns.
  void* lanes = nullptr;
  bool seeded = false;
  unsigned dimensions = 1;
  std::shared_ptr<void> directions;
  std::function<unsigned()> twister;

  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool is_wide() const { return type >= CURAND_RNG_QUASI_SOBOL64; }
  bool is_twister() const { return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937; }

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

// A distribution draws `width` values of type Value. `from_word` makes one of one quasirandom number.

template <typename Word>
struct Bits {
  using Value = Word;
  static constexpr int width = 1;

  __host__ __device__ Value from_word(Count word) const { return word; }

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const { using __coclpy_random::next; *out = next(state); }
};

template <typename Real>
struct Uniform {
  using Value = Real;
  static constexpr int width = 1;

  template <typename Word>
  __host__ __device__ Value from_word(Word word) const { return __coclpy_random::as_uniform(word, Real()); }

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const {
    if constexpr (sizeof(Real) == sizeof(float)) *out = __coclpy_random::uniform(state);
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

  template <typename Word>
  __host__ __device__ Value from_word(Word word) const { return shape(__coclpy_random::as_normal<Real>(word)); }

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const {
    auto store = [&](auto pair) { out[0] = shape(pair.x), out[1] = shape(pair.y); };
    if constexpr (sizeof(Real) == sizeof(float)) store(__coclpy_random::normal_pair(state));
    else store(__coclpy_random::normal_pair_double(state));
  }
};

struct Poisson {
  using Value = unsigned;
  static constexpr int width = 1;
  double mean;

  template <typename State>
  __host__ __device__ void draw(State& state, Value* out) const { *out = __coclpy_random::poisson(state, mean); }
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

// Results come one dimension after another.
template <typename Word, typename Distribution>
void generate_quasi(Generator& generator, Distribution distribution, typename Distribution::Value* out, Index length) {
  if (length % generator.dimensions != 0) throw CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  const bool is_scrambled = generator.type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || generator.type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
  constexpr int kBits = Directions<Word>::kBits;
  const Index dimensions = generator.dimensions, points = length / dimensions;
  if (!generator.directions) {
    const Directions<Word>& all = Directions<Word>::get(is_scrambled);
    const auto own = std::make_shared<std::vector<Word>>(all.vectors.begin(), all.vectors.begin() + dimensions * kBits);
    own->insert(own->end(), all.scrambles.begin(), all.scrambles.begin() + dimensions);
    generator.directions = generator.on_host ? std::shared_ptr<void>(own, own->data()) : constant_on_device(own->data(), own->size() * sizeof(Word));
  }
  const Word *table = static_cast<Word*>(generator.directions.get()), first = generator.position;
  for_each_lane(generator, length, [=] __host__ __device__(Index i) {
    const Index dimension = i / points;
    out[i] = distribution.from_word(__coclpy_random::sobol_point<Word>(table + dimension * kBits, table[dimensions * kBits + dimension], first + i % points));
  });
  generator.position += points;
}

struct TwisterState {
  std::function<unsigned()>& draw;
};

inline unsigned next(TwisterState& state) { return state.draw(); }

// 64 generators take turns of 256 draws.
inline std::function<unsigned()> new_mtgp32(Count seed) {
  std::vector<curandStateMtgp32> states(64);
  for (int i = 0; i < 64; ++i) __coclpy_random::seed(states[i], mtgp32dc_params_fast_11213[i], i, seed);
  return [states, drawn = Count(0)]() mutable {
    curandStateMtgp32& state = states[drawn++ / 256 % 64];
    const unsigned result = __coclpy_random::twist(state, mtgp32dc_params_fast_11213[state.pIdx], 0);
    return state.offset = (state.offset + 1) % 1024, result;
  };
}

// The twisters run on the host.
template <typename Distribution>
void generate_twisted(Generator& generator, Distribution distribution, typename Distribution::Value* out, Index length) {
  if (length % Distribution::width != 0) throw CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (!std::exchange(generator.seeded, true))
    generator.twister = generator.type == CURAND_RNG_PSEUDO_MTGP32 ? new_mtgp32(generator.seed) : std::mt19937(generator.seed);
  std::vector<typename Distribution::Value> values(length);
  TwisterState state = {generator.twister};
  for (Index i = 0; i < length; i += Distribution::width) distribution.draw(state, &values[i]);
  if (generator.on_host) std::copy(values.begin(), values.end(), out);
  else upload(generator.stream, out, values);
}

template <typename Word, typename Vectors>
curandStatus_t give_directions(Vectors** vectors, int set, int plain_set) {
  if (!vectors || (set != plain_set && set != plain_set + 1)) return CURAND_STATUS_OUT_OF_RANGE;
  return *vectors = reinterpret_cast<Vectors*>(Directions<Word>::get(set != plain_set).vectors.data()), CURAND_STATUS_SUCCESS;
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
curandStatus_t run(Generator* generator, Work work) {
  return generator ? guarded(translate, work) : CURAND_STATUS_NOT_INITIALIZED;
}

template <typename Distribution>
curandStatus_t generate(Generator* generator, Distribution distribution, typename Distribution::Value* out, size_t n) {
  return run(generator, [&] {
    require(out || n == 0);
    if (generator->is_twister()) return generate_twisted(*generator, distribution, out, n);
    if (generator->is_quasi()) {
      if constexpr (std::is_same_v<Distribution, Poisson>) throw Failure::not_supported;
      else return generator->is_wide() ? generate_quasi<Count>(*generator, distribution, out, n) : generate_quasi<unsigned>(*generator, distribution, out, n);
    }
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
    bool known = type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW || type == CURAND_RNG_PSEUDO_MRG32K3A ||
                 type == CURAND_RNG_PSEUDO_PHILOX4_32_10 || Generator{type}.is_twister() ||
                 (type >= CURAND_RNG_QUASI_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64);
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
  return run(generator, [&] {
    require(!generator->is_quasi(), Failure::not_supported);
    generator->seed = seed, generator->seeded = false;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return run(generator, [&] {
    require(!generator->is_twister(), Failure::not_supported);
    generator->position = offset, generator->seeded = false;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return run(generator, [&] {
    if (generator->is_quasi()) return require(ordering == CURAND_ORDERING_QUASI_DEFAULT);
    require(ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_DYNAMIC);
    require(ordering != CURAND_ORDERING_PSEUDO_SEEDED);
    generator->ordering = ordering;
    generator->release_lanes();
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) { return generate(generator, Bits<unsigned>{}, nullptr, 0); }

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions) {
  return run(generator, [&] {
    require(generator->is_quasi(), Failure::not_supported);
    require(dimensions >= 1 && dimensions <= kMostDimensions);
    generator->dimensions = dimensions, generator->directions = nullptr;
  });
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors, curandDirectionVectorSet_t set) {
  return give_directions<unsigned>(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors, curandDirectionVectorSet_t set) {
  return give_directions<Count>(vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}

curandStatus_t curandGetScrambleConstants32(unsigned** constants) {
  return status_of(translate, [&] { given(constants) = Directions<unsigned>::get(true).scrambles.data(); });
}

curandStatus_t curandGetScrambleConstants64(Count** constants) {
  return status_of(translate, [&] { given(constants) = Directions<Count>::get(true).scrambles.data(); });
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, Count* out, size_t n) {
  return run(generator, [&] {
    require(generator->is_wide(), Failure::not_supported);
    require(out || n == 0);
    generate_quasi<Count>(*generator, Bits<Count>{}, out, n);
  });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t n) {
  return generator && generator->is_wide() ? CURAND_STATUS_TYPE_ERROR : generate(generator, Bits<unsigned>{}, out, n);
}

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
