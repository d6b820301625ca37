// Sobol's direction vectors, worked out from their initial numbers.
#pragma once

#include <random>
#include <vector>

namespace coclpy::libraries::rand {

constexpr int kMostDimensions = 20000;

// For each dimension in turn, a vector for each bit of a word.
template <typename Word>
struct Directions {
  static constexpr int kBits = 8 * sizeof(Word);
  std::vector<Word> vectors, scrambles;

  static Directions& get(bool is_scrambled) {
    static Directions plain(false);
    if (!is_scrambled) return plain;
    static Directions scrambled(true);
    return scrambled;
  }

 private:
  explicit Directions(bool is_scrambled) : vectors(kMostDimensions * kBits), scrambles(kMostDimensions) {
    static constexpr char kSeeds[] =
#include "sobol_seeds.inc"
        ;
    size_t position = 0;
    auto take = [&](int count) {
      Word value = 0;
      for (; count--; ++position) value = value << 1 | ((kSeeds[position / 6] - '(') >> (5 - position % 6) & 1);
      return value;
    };
    for (int k = 0; k < kBits; ++k) vectors[k] = Word(1) << (kBits - 1 - k);
    for (Word* v = &vectors[kBits]; v != vectors.data() + vectors.size(); v += kBits) {
      const unsigned polynomial = take(19);
      const int degree = 31 - __builtin_clz(polynomial);
      for (int k = 0; k < kBits; ++k) {
        v[k] = k < degree ? (take(k) << 1 | 1) << (kBits - 1 - k) : v[k - degree] >> degree;
        for (int back = 1; back <= degree && k >= degree; ++back) v[k] ^= (polynomial >> (degree - back) & 1) * v[k - back];
      }
    }
    if (is_scrambled) scramble();
  }

  // Each bit flips some of those below it, which moves points only within their strata.
  void scramble() {
    std::mt19937_64 random;
    for (int dimension = 0; dimension < kMostDimensions; ++dimension) {
      const Word multiplier = random() | Word(1) << (kBits - 1);
      scrambles[dimension] = random();
      for (int k = 0; k < kBits; ++k) {
        Word &vector = vectors[dimension * kBits + k], mixed = 0;
        for (Word rest = vector; rest; rest &= rest - 1) mixed ^= multiplier >> (kBits - 1 - __builtin_ctzll(rest));
        vector = mixed;
      }
    }
  }
};

}  // namespace coclpy::libraries::rand
