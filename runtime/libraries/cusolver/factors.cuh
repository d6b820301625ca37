// Cholesky, LU and QR factorisations, and the solves that use them.
#pragma once

#include <numeric>

#include "staged.cuh"

namespace coclpy::libraries::solver {

template <typename T>
void potrf(Handle handle, cublasFillMode_t fill, Index n, T* a, Index lda, void*, int, int* info) {
  Staged<T> A(handle, a, n, n, lda);
  finish(handle, info, lapack<T>("potrf", letter_of(fill), n, A.data(), A.step()), A);
}

template <typename T>
void potri(Handle handle, cublasFillMode_t fill, Index n, T* a, Index lda, void*, int, int* info) {
  Staged<T> A(handle, a, n, n, lda);
  finish(handle, info, lapack<T>("potri", letter_of(fill), n, A.data(), A.step()), A);
}

template <typename T>
void potrs(Handle handle, cublasFillMode_t fill, Index n, Index sides, const T* a, Index lda, T* b, Index ldb, int* info) {
  Staged<T> A(handle, a, n, n, lda), B(handle, b, n, sides, ldb);
  finish(handle, info, lapack<T>("potrs", letter_of(fill), n, sides, A.data(), A.step(), B.data(), B.step()), B);
}

template <typename T>
void potrf_batched(Handle handle, cublasFillMode_t fill, int n, T** a, int lda, int* info, int batch) {
  for (T* each : download(initialised(handle).stream, a, batch)) potrf(handle, fill, n, each, lda, nullptr, 0, info++);
}

template <typename T>
void potrs_batched(Handle handle, cublasFillMode_t fill, int n, int sides, T** a, int lda, T** b, int ldb, int* info, int batch) {
  const std::vector<T*> factors = download(initialised(handle).stream, a, batch), solutions = download(handle->stream, b, batch);
  for (int i = 0; i < batch; ++i) potrs(handle, fill, n, sides, factors[i], lda, solutions[i], ldb, info);
}

// LAPACK has no LU without pivoting.
template <typename T>
int factor_unpivoted(Staged<T>& A) {
  for (Index k = 0; k < smaller(A.rows, A.columns); ++k) {
    if (A.at(k, k) == OnHost<T>(0)) return k + 1;
    for (Index row = k + 1; row < A.rows; ++row) A.at(row, k) /= A.at(k, k);
    for (Index column = k + 1; column < A.columns; ++column)
      for (Index row = k + 1; row < A.rows; ++row) A.at(row, column) -= A.at(row, k) * A.at(k, column);
  }
  return 0;
}

template <typename T, typename N>
void getrf(Handle handle, Index m, Index n, T* a, Index lda, void*, N* pivots, int* info) {
  Staged<T> A(handle, a, m, n, lda);
  if (!pivots) return finish(handle, info, factor_unpivoted(A), A);
  Integers order(smaller(m, n));
  finish(handle, info, lapack<T>("getrf", m, n, A.data(), A.step(), order.data()), A);
  order.write(handle, pivots);
}

template <typename T, typename N>
void getrs(Handle handle, cublasOperation_t operation, Index n, Index sides, const T* a, Index lda, const N* pivots, T* b,
           Index ldb, int* info) {
  Staged<T> A(handle, a, n, n, lda), B(handle, b, n, sides, ldb);
  std::vector<N> unmoved(pivots ? 0 : n);
  std::iota(unmoved.begin(), unmoved.end(), 1);
  Integers order(handle, pivots ? pivots : unmoved.data(), n);
  finish(handle, info, lapack<T>("getrs", letter_of<T>(operation), n, sides, A.data(), A.step(), order.data(), B.data(), B.step()), B);
}

template <typename T>
void sytrf(Handle handle, cublasFillMode_t fill, int n, T* a, int lda, int* pivots, void*, int, int* info) {
  Staged<T> A(handle, a, n, n, lda);
  require(pivots != nullptr, Failure::not_supported);
  Integers order(n);
  finish(handle, info, with_work<T>([&](auto... work) { return lapack<T>("sytrf", letter_of(fill), n, A.data(), A.step(), order.data(), work...); }), A);
  order.write(handle, pivots);
}

template <typename T>
void geqrf(Handle handle, Index m, Index n, T* a, Index lda, T* tau, void*, int, int* info) {
  Staged<T> A(handle, a, m, n, lda), Tau = output_vector(handle, tau, smaller(m, n));
  finish(handle, info, with_work<T>([&](auto... work) { return lapack<T>("geqrf", m, n, A.data(), A.step(), Tau.data(), work...); }), A, Tau);
}

template <typename T>
void orgqr(Handle handle, int m, int n, int k, T* a, int lda, const T* tau, void*, int, int* info) {
  require(k <= n && n <= m);
  Staged<T> A(handle, a, m, n, lda), Tau(handle, tau, k, Staged<T>::read);
  const char* name = has_two_parts<T> ? "ungqr" : "orgqr";
  finish(handle, info, with_work<T>([&](auto... work) { return lapack<T>(name, m, n, k, A.data(), A.step(), Tau.data(), work...); }), A);
}

template <typename T>
void ormqr(Handle handle, cublasSideMode_t side, cublasOperation_t operation, int m, int n, int k, const T* a, int lda,
           const T* tau, T* c, int ldc, void*, int, int* info) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  require(unsigned(side) <= CUBLAS_SIDE_RIGHT && k <= order && !(has_two_parts<T> && operation == CUBLAS_OP_T));
  Staged<T> A(handle, a, order, k, lda), Tau(handle, tau, k, Staged<T>::read), C(handle, c, m, n, ldc);
  auto run = [&](auto... work) {
    return lapack<T>(has_two_parts<T> ? "unmqr" : "ormqr", "LR"[side], letter_of<T>(operation), m, n, k, A.data(), A.step(),
                     Tau.data(), C.data(), C.step(), work...);
  };
  finish(handle, info, with_work<T>(run), C);
}

template <typename T>
void gesv(Handle handle, int n, int sides, T* a, int lda, int* pivots, T* b, int ldb, T* x, int ldx, void*, size_t,
          int* iterations, int* info) {
  Staged<T> A(handle, a, n, n, lda), X(handle, x, n, sides, ldx, Staged<T>::blank);
  X.values = Staged<T>(handle, b, n, sides, ldb).values;
  Integers order(n);
  given(iterations) = 0;
  finish(handle, info, lapack<T>("gesv", n, sides, A.data(), A.step(), order.data(), X.data(), X.step()), X);
  if (pivots) order.write(handle, pivots);
}

template <typename T>
void gels(Handle handle, int m, int n, int sides, T* a, int lda, T* b, int ldb, T* x, int ldx, void*, size_t,
          int* iterations, int* info) {
  require(n <= m, Failure::not_supported);
  Staged<T> A(handle, a, m, n, lda), B(handle, b, m, sides, ldb), X(handle, x, n, sides, ldx, Staged<T>::blank);
  given(iterations) = 0;
  const int result = with_work<T>([&](auto... work) { return lapack<T>("gels", 'N', m, n, sides, A.data(), A.step(), B.data(), B.step(), work...); });
  for (int side = 0; side < sides && n; ++side) std::copy_n(&B.at(0, side), n, &X.at(0, side));
  finish(handle, info, result, X);
}

}  // namespace coclpy::libraries::solver
