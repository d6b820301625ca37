// Transforms along one axis: in passes if its length has small factors, and otherwise as Bluestein's convolution.
#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <functional>

#include "mixed_radix.cuh"
#include "power_of_two.cuh"

namespace coclpy::libraries::fft {

using Exact = std::complex<long double>;

inline Exact root_of_unity(Index power, Index order) { return std::polar(1.0L, -2 * M_PIl * (power % order) / order); }

// For a power of two.
inline void transform_on_host(std::vector<Exact>& values) {
  const size_t half = values.size() / 2;
  std::vector<Exact> roots(half), next(values.size());
  for (size_t i = 0; i < half; ++i) roots[i] = root_of_unity(i, 2 * half);
  for (size_t done = 1; done <= half; done *= 2, values.swap(next))
    for (size_t j = 0; j < half; ++j) {
      const size_t k = j % done;
      const Exact turned = values[j + half] * roots[k * (half / done)];
      next[2 * j - k] = values[j] + turned, next[2 * j - k + done] = values[j] - turned;
    }
}

// Empty if the length has a prime factor above 7.
inline std::vector<int> choose_radices(Index length, int most) {
  std::vector<int> primes;
  for (int prime : {7, 5, 3, 2})
    for (; length % prime == 0; length /= prime) primes.push_back(prime);
  for (size_t count = 1; length == 1; ++count) {
    std::vector<Index> radices(count, 1);
    for (int prime : primes) *std::min_element(radices.begin(), radices.end()) *= prime;
    // With several passes a block needs a few columns, so that it reads whole sectors of memory.
    if (*std::max_element(radices.begin(), radices.end()) <= (count == 1 ? most : smaller(most, 512)))
      return {radices.begin(), radices.end()};
  }
  return {};
}

template <typename Real, unsigned kSize = kBlockElements<Real>>
void run_pass(cudaStream_t stream, Pass<Real> pass) {
  constexpr bool is_mixed = kSize < 64;
  // Unrolled butterflies of software doubles would take a driver minutes to build.
  if constexpr (!is_mixed)
    if (pass.radix != kSize || is_computed_in_software<Real>()) return run_pass<Real, kSize / 2>(stream, pass);
  pass.block_columns = smaller(kBlockElements<Real> / pass.radix, kMostColumns);
  pass.columns = pass.length / pass.radix;
  for (Index count : pass.outer_counts) pass.columns *= count;
  const unsigned blocks = divide_up(pass.columns, pass.block_columns);
  if constexpr (is_mixed) launch(mixed_radix_kernel<Real>, blocks, kBlockElements<Real> / kPerThread, stream, pass);
  else launch(power_of_two_kernel<Real, kSize>, blocks, kBlockElements<Real> / kHeld, stream, pass);
}

// Hands out the temporaries of one execution. Without a stream it only adds up their sizes.
struct Execution {
  std::function<void*(size_t)> take;
  const cudaStream_t* stream;
};

template <typename Real>
class Axis {
 public:
  Axis(int length, bool is_strided) : length_(length), padded_(length) {
    const int most = kBlockElements<Real> / (is_strided ? 4 : 1);
    radices_ = choose_radices(length, most);
    if (!radices_.empty()) return;
    for (padded_ = 1; padded_ < 2 * length - 1;) padded_ *= 2;
    radices_ = choose_radices(padded_, most);
  }

  void prepare() {
    Index done = 1;
    for (int radix : radices_) {
      done *= radix;
      roots_.push_back({table(radix, [&](Index i) { return root_of_unity(i, radix); }),
                        table(smaller(kFineRoots, done), [&](Index i) { return root_of_unity(i, done); }),
                        table(divide_up(done, kFineRoots), [&](Index i) { return root_of_unity(i * kFineRoots, done); })});
    }
    if (padded_ == length_) return;
    auto chirp = [&](Index i) { return root_of_unity(i * i, 2 * Index(length_)); };
    std::vector<Exact> filter(padded_);
    for (Index i = 0; i < length_; ++i) filter[i] = filter[(padded_ - i) % padded_] = conj(chirp(i));
    chirp_ = table(length_, chirp), conjugate_chirp_ = table(length_, [&](Index i) { return filter[i]; });
    transform_on_host(filter);
    filter_ = table(padded_, [&](Index i) { return filter[i] / (long double)padded_; });
  }

  // The inverse is the forward transform between two conjugations.
  void run(Execution& execution, Side<Real> from, Side<Real> to, const Index* counts, bool is_inverse) const {
    from.length = to.length = length_;
    from.conjugates = to.conjugates = is_inverse;
    const bool are_adjacent = counts[0] > 1 && from.outer_steps[0] < from.step;
    if (padded_ == length_) return run_passes(execution, from, to, counts, are_adjacent);
    Side<Real> spectrum = temporary(execution, counts, are_adjacent);
    from.factors = chirp_, spectrum.factors = filter_;
    run_passes(execution, from, spectrum, counts, are_adjacent);
    spectrum.factors = nullptr, spectrum.conjugates = true;
    to.factors = conjugate_chirp_, to.conjugates = !is_inverse;
    run_passes(execution, spectrum, to, counts, are_adjacent);
  }

 private:
  using Table = const Complex<Real>*;

  template <typename Entry>
  Table table(Index count, Entry entry) {
    std::vector<Complex<Real>> values(count);
    for (Index i = 0; i < count; ++i) {
      const Exact value = entry(i);
      values[i] = {Real(value.real()), Real(value.imag())};
    }
    return static_cast<Table>(owned_.emplace_back(constant_on_device(values.data(), count * sizeof values[0])).get());
  }

  Side<Real> temporary(Execution& execution, const Index* counts, bool are_adjacent) const {
    const Index plane = counts[0] * padded_;
    return {execution.take(plane * counts[1] * counts[2] * sizeof(Complex<Real>)), are_adjacent ? counts[0] : 1,
            {are_adjacent ? 1 : padded_, plane, plane * counts[1]}, Storage::complex, padded_};
  }

  void run_passes(Execution& execution, Side<Real> from, Side<Real> to, const Index* counts, bool are_adjacent) const {
    const size_t passes = radices_.size();
    Side<Real> spare[2];
    for (size_t i = 0; i < 2 && i + 1 < passes; ++i) spare[i] = temporary(execution, counts, are_adjacent);
    for (size_t i = 0, done = 1; i < passes && execution.stream; done *= radices_[i++])
      run_pass<Real>(*execution.stream, {i ? spare[(i - 1) % 2] : from, i + 1 < passes ? spare[i % 2] : to,
                                         {counts[0], counts[1], counts[2]}, 0, padded_, radices_[i], int(done), 0,
                                         are_adjacent, roots_[i][0], roots_[i][1], roots_[i][2]});
  }

  int length_, padded_;
  std::vector<int> radices_;
  std::vector<std::array<Table, 3>> roots_;
  Table chirp_ = nullptr, conjugate_chirp_ = nullptr, filter_ = nullptr;
  std::vector<std::shared_ptr<void>> owned_;
};

}  // namespace coclpy::libraries::fft
