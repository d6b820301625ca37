// A plan's shape and layouts, and the order in which its axes are transformed.
#pragma once

#include <cufft.h>

#include "axis.cuh"

namespace coclpy::libraries::fft {

// Axis 0 is the innermost, and the batch is the last. Steps count the side's own elements.
constexpr int kAxes = kOuterAxes + 1;
using PerAxis = std::array<Index, kAxes>;

struct Shape {
  cufftType type;
  int rank;
  PerAxis lengths, in_steps, out_steps;
  bool is_packed;  // Then the real side of a transform in place has padded rows.

  bool is_double() const { return type & 0x40; }
  bool reads_reals() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  bool writes_reals() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
  Index bins() const { return reads_reals() || writes_reals() ? lengths[0] / 2 + 1 : lengths[0]; }

  PerAxis packed_steps(Index row) const { return {1, row, row * lengths[1], row * lengths[1] * lengths[2]}; }
};

struct Transform {
  virtual ~Transform() = default;
  virtual void prepare() = 0;
  virtual void run(Execution& execution, void* in, PerAxis in_steps, void* out, PerAxis out_steps, bool is_inverse) const = 0;
};

template <typename Real>
class TransformOf : public Transform {
 public:
  explicit TransformOf(const Shape& shape) : shape_(shape) {
    for (int axis = 0; axis < shape.rank; ++axis) axes_.emplace_back(shape.lengths[axis], axis > 0 || shape.in_steps[0] > 1);
  }

  void prepare() override {
    for (Axis<Real>& axis : axes_) axis.prepare();
  }

  void run(Execution& execution, void* in, PerAxis in_steps, void* out, PerAxis out_steps, bool is_inverse) const override {
    auto along = [&](int axis, Storage from, void* target, const PerAxis& steps, Storage to) {
      Index counts[kOuterAxes];
      Side<Real> source = {in, in_steps[axis], {}, from}, sink = {target, steps[axis], {}, to};
      const auto others = other_axes(axis, in_steps);
      for (int i = 0; i < kOuterAxes; ++i) {
        counts[i] = others[i] ? shape_.lengths[others[i]] : shape_.bins();
        source.outer_steps[i] = in_steps[others[i]], sink.outer_steps[i] = steps[others[i]];
      }
      axes_[axis].run(execution, source, sink, counts, is_inverse);
      in = target, in_steps = steps;
    };
    const bool is_real = shape_.reads_reals();
    if (!shape_.writes_reals()) along(0, is_real ? Storage::real : Storage::complex, out, out_steps, is_real ? Storage::hermitian : Storage::complex);
    const PerAxis middle_steps = shape_.writes_reals() ? shape_.packed_steps(shape_.bins()) : out_steps;
    const size_t middle_bytes = middle_steps[kOuterAxes] * shape_.lengths[kOuterAxes] * sizeof(Complex<Real>);
    void* middle = shape_.writes_reals() && shape_.rank > 1 ? execution.take(middle_bytes) : out;
    for (int axis = 1; axis < shape_.rank; ++axis) along(axis, Storage::complex, middle, middle_steps, Storage::complex);
    if (shape_.writes_reals()) along(0, Storage::hermitian, out, out_steps, Storage::real);
  }

 private:
  // The one whose lines lie closest together comes first.
  std::array<int, kOuterAxes> other_axes(int axis, const PerAxis& steps) const {
    std::array<int, kOuterAxes> others;
    for (int i = 0; i < kOuterAxes; ++i) others[i] = i + (i >= axis);
    auto order = [&](int other) { return std::pair(shape_.lengths[other] == 1, steps[other]); };
    std::sort(others.begin(), others.end(), [&](int a, int b) { return order(a) < order(b); });
    return others;
  }

  Shape shape_;
  std::vector<Axis<Real>> axes_;
};

}  // namespace coclpy::libraries::fft
