// Level 1. These are our own kernels because CLBlast's take no negative steps and no scalars from the device.
#pragma once

#include <limits>

#include "matrix.cuh"

namespace coclpy::libraries::blas {

template <typename T>
struct Vector {
  T* first;
  Index step;

  Vector(const T* data, int n, int step) : first(const_cast<T*>(data) + first_element(n, step)), step(step) {}
  __device__ T& operator[](Index i) const { return first[i * step]; }
};

template <typename T>
void add_scaled(Queue queue, int n, Scalar<T> alpha, Vector<T> x, Vector<T> y) {
  for_each(queue.stream, n, [=] __device__(Index i) {
    if (T factor = alpha.get(); !is_zero(factor)) y[i] = factor * x[i] + y[i];
  });
}

template <typename T>
void scale(Queue queue, int n, Scalar<T> alpha, Vector<T> x) {
  for_each(queue.stream, x.step > 0 ? n : 0, [=] __device__(Index i) { x[i] = alpha.get() * x[i]; });
}

// y = x, and if they are `exchanged`, x = y too.
template <typename T>
void transfer(Queue queue, int n, Vector<T> x, Vector<T> y, bool exchanged) {
  for_each(queue.stream, n, [=] __device__(Index i) {
    T held = x[i];
    if (exchanged) x[i] = y[i];
    y[i] = held;
  });
}

// (x, y) = (xx * x + xy * y, yy * y - minus_yx * x)
template <typename T>
void rotate(Queue queue, int n, Vector<T> x, Vector<T> y, Scalar<T> xx, Scalar<T> xy, Scalar<T> minus_yx,
            Scalar<T> yy) {
  for_each(queue.stream, n, [=] __device__(Index i) {
    T u = x[i], v = y[i];
    x[i] = xx.get() * u + xy.get() * v;
    y[i] = yy.get() * v - minus_yx.get() * u;
  });
}

// A reduction has a Partial that is zero when empty, `element`, `merge`, and a Result from `finish`.

template <typename T>
struct Dot {
  using Partial = T;
  using Result = T;
  Vector<T> x, y;
  bool conjugated;

  __device__ T element(Index i) const { return conjugate_if(conjugated, x[i]) * y[i]; }
  __device__ T merge(T a, T b) const { return a + b; }
  __device__ T finish(T sum) const { return sum; }
};

template <typename T>
struct MagnitudeSum {
  using Partial = Real<T>;
  using Result = Real<T>;
  Vector<T> x;

  __device__ Partial element(Index i) const { return magnitude(x[i]); }
  __device__ Partial merge(Partial a, Partial b) const { return a + b; }
  __device__ Result finish(Partial sum) const { return sum; }
};

// Blue's method: values whose squares would overflow or underflow are scaled and summed apart.
template <typename T>
struct Norm {
  using Result = Real<T>;
  struct Partial {
    Result small, medium, big;
  };
  Vector<T> x;

  static constexpr bool kSingle = sizeof(Result) == sizeof(float);
  static constexpr Result kBig = kSingle ? 0x1p46 : 0x1p486, kSmall = kSingle ? 0x1p-51 : 0x1p-484;
  static constexpr Result kShrink = kSingle ? 0x1p-82 : 0x1p-538, kGrow = kSingle ? 0x1p97 : 0x1p563;

  __device__ static Partial square(Result value) {
    bool big = fabs(value) > kBig, small = fabs(value) < kSmall;
    value *= big ? kShrink : small ? kGrow : 1;
    value *= value;
    return {small ? value : 0, small || big ? 0 : value, big ? value : 0};
  }
  __device__ Partial element(Index i) const {
    if constexpr (is_complex<T>) return merge(square(x[i].x), square(x[i].y));
    else return square(x[i]);
  }
  __device__ Partial merge(Partial a, Partial b) const { return {a.small + b.small, a.medium + b.medium, a.big + b.big}; }
  __device__ Result finish(Partial sums) const {
    if (sums.big > 0) return sqrt(sums.big + sums.medium * kShrink * kShrink) / kShrink;
    if (sums.medium == 0) return sqrt(sums.small) / kGrow;
    return sqrt(sums.medium + sums.small / kGrow / kGrow);
  }
};

// The first place, counted from 1, of the largest or the smallest magnitude.
template <typename T>
struct Extreme {
  using Result = int;
  struct Partial {
    Real<T> score;
    int place;
  };
  Vector<T> x;
  bool largest;

  __device__ Partial element(Index i) const { return {largest ? magnitude(x[i]) : -magnitude(x[i]), int(i + 1)}; }
  __device__ Partial merge(Partial a, Partial b) const {
    bool better = b.score > a.score || (b.score == a.score && b.place < a.place);
    return a.place == 0 || (b.place != 0 && better) ? b : a;
  }
  __device__ int finish(Partial best) const { return best.place; }
};

// Each block reduces its share of the elements, or of an earlier launch's partials. A lone block finishes.
template <typename Reduction, typename Partial = typename Reduction::Partial>
__global__ void reduce_kernel(Reduction reduction, Index count, const Partial* earlier, Partial* partials,
                              typename Reduction::Result* result) {
  __shared__ Partial shared[kBlockThreads];
  Partial own = Partial();
  for (Index i = blockIdx.x * kBlockThreads + threadIdx.x; i < count; i += gridDim.x * kBlockThreads)
    own = reduction.merge(own, earlier ? earlier[i] : reduction.element(i));
  shared[threadIdx.x] = own;
#pragma unroll 1
  for (unsigned width = kBlockThreads / 2; width > 0; width /= 2) {
    __syncthreads();
    if (threadIdx.x < width) shared[threadIdx.x] = reduction.merge(shared[threadIdx.x], shared[threadIdx.x + width]);
  }
  if (threadIdx.x != 0) return;
  if (gridDim.x == 1) *result = reduction.finish(shared[0]);
  else partials[blockIdx.x] = shared[0];
}

// The order of the sums depends on the count alone, so results repeat from run to run.
template <typename Reduction>
void reduce(Queue queue, Index count, Reduction reduction, typename Reduction::Result* result, bool result_on_host) {
  constexpr Index kPerBlock = 8 * kBlockThreads, kMostBlocks = 2048;
  require(result != nullptr);
  auto* target = result_on_host ? queue.workspace.take<typename Reduction::Result>(1) : result;
  auto* partials = queue.workspace.take<typename Reduction::Partial>(kMostBlocks);
  unsigned blocks = std::clamp(divide_up(count, kPerBlock), Index(1), kMostBlocks);
  launch(reduce_kernel<Reduction>, blocks, kBlockThreads, queue.stream, reduction, count, nullptr, partials, target);
  if (blocks > 1)
    launch(reduce_kernel<Reduction>, 1, kBlockThreads, queue.stream, reduction, blocks, partials, nullptr, target);
  if (result_on_host) copy_and_wait(queue.stream, result, target);
}

}  // namespace coclpy::libraries::blas
