// c = alpha * a * b + beta * c for any views: on CLBlast where that pays, else on our own kernels.
#pragma once

#include "clblast.cuh"
#include "dense_product.cuh"
#include "host_product.cuh"

namespace coclpy::libraries::blas {

// A thread for each element of the result. For products too small or too thin to tile.
template <typename T>
void multiply_directly(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c,
                       Index batches) {
  assign(queue, c, batches, [=] __device__(Index i, Index j, Index batch) {
    T sum = T(), factor = alpha.get();
    Index end = is_zero(factor) ? 0 : a.row_end(i);
    for (Index k = a.row_begin(i); k < end; ++k) sum = sum + a.get(i, k, batch) * b.get(k, j, batch);
    return factor * sum + scaled(beta.get(), c, i, j, batch);
  });
}

template <typename T>
void multiply_dense(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c,
                    Index batches) {
  if (multiply_on_host(queue, alpha, a, b, beta, c, batches)) return;
  // On NVIDIA's recent chips our tiles of floats are faster than CLBlast's.
  int is_recent_nvidia;
  check(coclpyGetTensorCores(&is_recent_nvidia));
  const bool prefers_ours = is_recent_nvidia && std::is_same_v<T, float> && !clblast::chosen("clblast");
  if (!prefers_ours && clblast::multiply(queue, alpha, a, b, beta, c, batches)) return;
  DenseProduct<T> product{{a.dense(), int(c.rows)}, {b.transposed().dense(), int(c.columns)}, int(a.columns), alpha, beta,
                          c.dense()};
  if (device_is_cpu()) multiply_by_panels(queue, product, batches);
  else multiply_by_tiles(queue, product, batches);
}

template <typename T>
void multiply(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c,
              Index batches = 1) {
  require(batches >= 0);
  if (c.rows == 0 || c.columns == 0 || batches == 0) return;
  if (a.columns == 0 || (!alpha.source && is_zero(alpha.value))) return scale(queue, beta, c, batches);
  if (c.columns > 1 && c.cells.row_step != 1)
    return multiply(queue, alpha, b.transposed(), a.transposed(), beta, c.transposed(), batches);

  constexpr Index kThin = 4;
  if (smaller(a.columns, smaller(c.rows, c.columns)) < kThin) {
    if (!clblast::multiply_vector(queue, alpha, a, b, beta, c, batches))
      multiply_directly(queue, alpha, a, b, beta, c, batches);
    return;
  }

  Workspace::Scope scope(queue.workspace);
  if (!a.is_dense()) a = copy_as<T>(queue, a, batches);
  if (!b.is_dense()) b = copy_as<T>(queue, b, batches);
  if (c.is_dense()) return multiply_dense(queue, alpha, a, b, beta, c, batches);
  Matrix<T> whole = temporary<T>(queue, c.rows, c.columns, batches);
  multiply_dense(queue, alpha, a, b, Scalar<T>{}, whole, batches);
  add(queue, Scalar<T>::constant(1), whole, beta, c, c, batches);
}

// x = a * x
template <typename T>
void multiply_in_place(Queue queue, Matrix<T> a, Matrix<T> x) {
  multiply(queue, Scalar<T>::constant(1), a, copy_as<T>(queue, x), Scalar<T>{}, x);
}

// The transpose, or for a Hermitian result the adjoint.
template <typename T>
Matrix<T> partner(Matrix<T> factor, const Matrix<T>& result) {
  return result.mirror == Mirror::hermitian ? factor.adjoint() : factor.transposed();
}

// c = alpha * a * b' + beta * c, on the stored half of c.
template <typename T>
void update(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
  multiply(queue, alpha, a, partner(b, c), beta, c);
}

// c = alpha * a * b' + alpha' * b * a' + beta * c
template <typename T>
void update_both_ways(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
  update(queue, alpha, a, b, beta, c);
  update(queue, c.mirror == Mirror::hermitian ? alpha.conjugate() : alpha, b, a, Scalar<T>::constant(1), c);
}

}  // namespace coclpy::libraries::blas
