// Convolution as a matrix product. Column-major, and for each group of channels:
//
//     results (pixels x filters) = patches (pixels x taps) * weights (taps x filters)
//
// A pixel is one place of the window in one image, and a tap is one weight of a filter.
#pragma once

#include "tensor.cuh"

namespace coclpy::libraries::dnn {

struct Geometry {
  Axis rows, columns;
  Point input, output, filter, filter_stride;
  int groups;
  bool flipped;

  Geometry(const cudnnConvolutionStruct* convolution, const Layout* x, const Layout* w)
      : rows(given(convolution).rows), columns(convolution->columns), input(given(x).size), filter(given(w).size),
        filter_stride(w->stride), groups(convolution->groups), flipped(convolution->flipped) {
    require(rows.stride > 0 && filter.count() > 0 && input.c == filter.c * groups && filter.n % groups == 0);
    rows.extent = filter.h, columns.extent = filter.w;
    output = {input.n, filter.n, rows.outputs(input.h), columns.outputs(input.w)};
  }

  __host__ __device__ int taps() const { return filter_stride.n; }

  // The column of patches for an input channel and a place in the window. It follows the filter's
  // own layout, so that the weights need no copy.
  __device__ Index column(int channel, int down, int across) const {
    if (flipped) down = filter.h - 1 - down, across = filter.w - 1 - across;
    return channel / filter.c * taps() + channel % filter.c * filter_stride.c + down * filter_stride.h +
           across * filter_stride.w;
  }
};

// The matrices for as many images as are handled at once.
template <typename T>
struct Slice {
  Geometry geometry;
  int first_image, images, pixels;
  T *patches, *results;

  __device__ T& patch(int image, int h, int w, Index column) const {
    return patches[column * pixels + (image * geometry.output.h + h) * geometry.output.w + w];
  }

  Tensor<T> results_tensor() const {
    Point size = geometry.output;
    return {results, {images, size.c, size.h, size.w}, {size.h * size.w, pixels, size.w, 1}};
  }

  Tensor<T> of(Tensor<T> tensor) const { return tensor.images(first_image, images); }
  Output<T> of(Output<T> out) const { return {of(out.tensor), out.alpha, out.beta}; }
};

template <typename T, typename Work>
void for_each_slice(Queue queue, const Geometry& geometry, Work work) {
  constexpr Index kMostElements = 1 << 24;
  Index area = Index(geometry.output.h) * geometry.output.w, columns = Index(geometry.taps()) * geometry.groups;
  int most = std::clamp<Index>(kMostElements / (area * (columns + geometry.output.c)), 1, geometry.input.n);
  T* patches = queue.workspace.take<T>(most * area * columns);
  T* results = queue.workspace.take<T>(most * area * geometry.output.c);
  for (int first = 0; first < geometry.input.n; first += most) {
    int images = std::min(most, geometry.input.n - first);
    work(Slice<T>{geometry, first, images, int(images * area), patches, results});
  }
}

template <typename T>
void gather_patches(Queue queue, Slice<T> slice, Tensor<T> x) {
  Point size{slice.images, x.size.c, slice.geometry.output.h, slice.geometry.output.w};
  for_each(queue.stream, size.count(), [=] __device__(Index index) {
    const Geometry& g = slice.geometry;
    Point p = size.position(index);
    for (int down = 0; down < g.filter.h; ++down)
      for (int across = 0; across < g.filter.w; ++across) {
        Point source{p.n, p.c, g.rows.input(p.h, down), g.columns.input(p.w, across)};
        slice.patch(p.n, p.h, p.w, g.column(p.c, down, across)) = x.holds(source) ? x[source] : 0;
      }
  });
}

// The reverse: each element sums the places that it would have been copied to.
template <typename T>
void sum_patches(Queue queue, Slice<T> slice, Output<T> dx) {
  produce(queue, dx, [=] __device__(Point p) {
    const Geometry& g = slice.geometry;
    T sum = 0;
    for (int down = 0; down < g.filter.h; ++down)
      for (int across = 0; across < g.filter.w; ++across) {
        int h = g.rows.output(p.h, down, g.output.h), w = g.columns.output(p.w, across, g.output.w);
        if (h >= 0 && w >= 0) sum += slice.patch(p.n, h, w, g.column(p.c, down, across));
      }
    return sum;
  });
}

// One group's share of the patches, the weights or the results.
template <typename T>
struct Block {
  T* data;
  int rows, columns;
  bool transposed = false;

  Block operator~() const { return {data, rows, columns, true}; }
  cublasOperation_t operation() const { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }
  Index size() const { return Index(rows) * columns; }
};

template <typename T>
struct Product {
  cublasHandle_t blas;
  int groups;
  Block<T> patches, weights, results;

  Product(cublasHandle_t blas, const Slice<T>& slice, Tensor<T> filter)
      : blas(blas), groups(slice.geometry.groups), patches{slice.patches, slice.pixels, slice.geometry.taps()},
        weights{filter.data, patches.columns, filter.size.n / groups}, results{slice.results, slice.pixels, weights.columns} {}

  void multiply(Block<T> a, Block<T> b, Block<T> c, T alpha = 1, T beta = 0) const {
    auto gemm = [] {
      if constexpr (sizeof(T) == sizeof(float)) return cublasSgemmStridedBatched;
      else return cublasDgemmStridedBatched;
    }();
    cublasStatus_t status =
        gemm(blas, a.operation(), b.operation(), c.rows, c.columns, a.transposed ? a.rows : a.columns, &alpha, a.data, a.rows,
             a.size(), b.data, b.rows, b.size(), &beta, c.data, c.rows, c.size(), groups);
    require(status == CUBLAS_STATUS_SUCCESS, Failure::execution_failed);
  }
};

template <typename T>
void convolve(Queue queue, cublasHandle_t blas, const Geometry& geometry, Tensor<T> x, Tensor<T> w, Output<T> y) {
  for_each_slice<T>(queue, geometry, [&](Slice<T> slice) {
    Product<T> p(blas, slice, w);
    gather_patches(queue, slice, slice.of(x));
    p.multiply(p.patches, p.weights, p.results);
    broadcast(queue, slice.results_tensor(), slice.of(y));
  });
}

template <typename T>
void data_gradient(Queue queue, cublasHandle_t blas, const Geometry& geometry, Tensor<T> w, Tensor<T> dy, Output<T> dx) {
  for_each_slice<T>(queue, geometry, [&](Slice<T> slice) {
    Product<T> p(blas, slice, w);
    broadcast<T>(queue, slice.of(dy), {slice.results_tensor(), 1, 0});
    p.multiply(p.results, ~p.weights, p.patches);
    sum_patches(queue, slice, slice.of(dx));
  });
}

template <typename T>
void filter_gradient(Queue queue, cublasHandle_t blas, const Geometry& geometry, Tensor<T> x, Tensor<T> dy, Output<T> dw) {
  for_each_slice<T>(queue, geometry, [&](Slice<T> slice) {
    Product<T> p(blas, slice, dw.tensor);
    gather_patches(queue, slice, slice.of(x));
    broadcast<T>(queue, slice.of(dy), {slice.results_tensor(), 1, 0});
    p.multiply(~p.patches, p.results, p.weights, dw.alpha, slice.first_image == 0 ? dw.beta : 1);
  });
}

// Sums `x` along the axes where `out` has one element.
template <typename T>
void sum_into(Queue queue, Tensor<T> x, Output<T> out) {
  Point kept = out.tensor.size, summed{x.size.n / kept.n, x.size.c / kept.c, x.size.h / kept.h, x.size.w / kept.w};
  produce(queue, out, [=] __device__(Point p) {
    T sum = 0;
    for (int n = 0; n < summed.n; ++n)
      for (int h = 0; h < summed.h; ++h)
        for (int w = 0; w < summed.w; ++w) sum += x[{p.n + n, p.c, p.h + h, p.w + w}];
    return sum;
  });
}

// In two steps, so that there are threads enough and the sums stay short.
template <typename T>
void bias_gradient(Queue queue, Tensor<T> dy, Output<T> db) {
  Point size{1, dy.size.c, dy.size.h, dy.size.w};
  Tensor<T> totals{queue.workspace.take<T>(size.count()), size, {0, size.h * size.w, size.w, 1}};
  sum_into<T>(queue, dy, {totals, 1, 0});
  sum_into(queue, totals, db);
}

}  // namespace coclpy::libraries::dnn
