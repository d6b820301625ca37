// Matrix-vector routines. Included by routines.cuh for each element type T, whose real part is R.

// y = alpha * a * x + beta * y. BLAS leaves y alone when a is empty.
template <typename X, typename Y>
void apply(Call call, const T* alpha, Matrix<T> a, X x, int incx, const T* beta, Y y, int incy, int batches = 1,
           Index stride_x = 0, Index stride_y = 0) {
  Matrix<T> in = column(x, a.columns, incx).batched(stride_x), out = column(y, a.rows, incy).batched(stride_y);
  if (a.columns > 0) multiply(call, call.scalar<T>(alpha), a, in, call.scalar<T>(beta), out, batches);
}

template <typename Alpha>
void rank_1(Call call, const Alpha* alpha, const T* x, int incx, Matrix<T> a) {
  Matrix<T> factor = column(x, a.rows, incx);
  update(call, call.scalar<T>(alpha), factor, factor, Scalar<T>::constant(1), a);
}

inline void rank_2(Call call, const T* alpha, const T* x, int incx, const T* y, int incy, Matrix<T> a) {
  update_both_ways(call, call.scalar<T>(alpha), column(x, a.rows, incx), column(y, a.rows, incy),
                   Scalar<T>::constant(1), a);
}

inline void outer(Call call, const T* alpha, Matrix<T> x, Matrix<T> row, T* A, int lda) {
  multiply(call, call.scalar<T>(alpha), x, row, Scalar<T>::constant(1), general(A, x.rows, row.columns, lda));
}

COCLPY_ROUTINE(gemv, Operation trans, int m, int n, const T* alpha, const T* A, int lda, const T* x, int incx,
               const T* beta, T* y, int incy) {
  return run(handle, [&](Call call) { apply(call, alpha, operated(trans, general(A, m, n, lda)), x, incx, beta, y, incy); });
}

COCLPY_EXTENSION(gemvBatched, Operation trans, int m, int n, const T* alpha, const T* const A[], int lda,
                 const T* const x[], int incx, const T* beta, T* const y[], int incy, int batches) {
  return run(handle, [&](Call call) {
    apply(call, alpha, operated(trans, general(A, m, n, lda)), x, incx, beta, y, incy, batches);
  });
}

COCLPY_EXTENSION(gemvStridedBatched, Operation trans, int m, int n, const T* alpha, const T* A, int lda, Index strideA,
                 const T* x, int incx, Index stridex, const T* beta, T* y, int incy, Index stridey, int batches) {
  return run(handle, [&](Call call) {
    Matrix<T> a = operated(trans, general(A, m, n, lda)).batched(strideA);
    apply(call, alpha, a, x, incx, beta, y, incy, batches, stridex, stridey);
  });
}

COCLPY_ROUTINE(gbmv, Operation trans, int m, int n, int kl, int ku, const T* alpha, const T* A, int lda, const T* x,
               int incx, const T* beta, T* y, int incy) {
  return run(handle, [&](Call call) {
    apply(call, alpha, operated(trans, banded(A, m, n, kl, ku, lda)), x, incx, beta, y, incy);
  });
}

COCLPY_TWIN_ROUTINE((symv, hemv), Fill uplo, int n, const T* alpha, const T* A, int lda, const T* x, int incx,
                    const T* beta, T* y, int incy) {
  return run(handle, [&](Call call) { apply(call, alpha, hermitian(full_half(uplo, A, n, lda)), x, incx, beta, y, incy); });
}

COCLPY_TWIN_ROUTINE((sbmv, hbmv), Fill uplo, int n, int k, const T* alpha, const T* A, int lda, const T* x, int incx,
                    const T* beta, T* y, int incy) {
  return run(handle, [&](Call call) {
    apply(call, alpha, hermitian(banded_half(uplo, A, n, k, lda)), x, incx, beta, y, incy);
  });
}

COCLPY_TWIN_ROUTINE((spmv, hpmv), Fill uplo, int n, const T* alpha, const T* AP, const T* x, int incx, const T* beta,
                    T* y, int incy) {
  return run(handle, [&](Call call) { apply(call, alpha, hermitian(packed_half(uplo, AP, n)), x, incx, beta, y, incy); });
}

// A triangular matrix multiplies or solves, in each of its three layouts.
#define COCLPY_TRIANGULAR(multiplier, solver, half, ...)                                                          \
  COCLPY_ROUTINE(multiplier, Fill uplo, Operation trans, Diagonal diag, int n, __VA_ARGS__, T* x, int incx) {     \
    return run(handle, [&](Call call) { multiply_in_place(call, triangular(trans, diag, half), column(x, n, incx)); }); \
  }                                                                                                               \
  COCLPY_ROUTINE(solver, Fill uplo, Operation trans, Diagonal diag, int n, __VA_ARGS__, T* x, int incx) {         \
    return run(handle, [&](Call call) { solve(call, triangular(trans, diag, half), column(x, n, incx)); });       \
  }
COCLPY_TRIANGULAR(trmv, trsv, full_half(uplo, A, n, lda), const T* A, int lda)
COCLPY_TRIANGULAR(tbmv, tbsv, banded_half(uplo, A, n, k, lda), int k, const T* A, int lda)
COCLPY_TRIANGULAR(tpmv, tpsv, packed_half(uplo, AP, n), const T* AP)

COCLPY_TWIN_ROUTINE((ger, gerc), int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* A, int lda) {
  return run(handle, [&](Call call) { outer(call, alpha, column(x, m, incx), column(y, n, incy).adjoint(), A, lda); });
}

COCLPY_TWIN_ROUTINE((syr, her), Fill uplo, int n, const R* alpha, const T* x, int incx, T* A, int lda) {
  return run(handle, [&](Call call) { rank_1(call, alpha, x, incx, hermitian(full_half(uplo, A, n, lda))); });
}

COCLPY_TWIN_ROUTINE((spr, hpr), Fill uplo, int n, const R* alpha, const T* x, int incx, T* AP) {
  return run(handle, [&](Call call) { rank_1(call, alpha, x, incx, hermitian(packed_half(uplo, AP, n))); });
}

COCLPY_TWIN_ROUTINE((syr2, her2), Fill uplo, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* A,
                    int lda) {
  return run(handle, [&](Call call) { rank_2(call, alpha, x, incx, y, incy, hermitian(full_half(uplo, A, n, lda))); });
}

COCLPY_TWIN_ROUTINE((spr2, hpr2), Fill uplo, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* AP) {
  return run(handle, [&](Call call) { rank_2(call, alpha, x, incx, y, incy, hermitian(packed_half(uplo, AP, n))); });
}

#if COCLPY_IS_COMPLEX

COCLPY_ROUTINE(geru, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* A, int lda) {
  return run(handle, [&](Call call) { outer(call, alpha, column(x, m, incx), column(y, n, incy).transposed(), A, lda); });
}

COCLPY_ROUTINE(symv, Fill uplo, int n, const T* alpha, const T* A, int lda, const T* x, int incx, const T* beta, T* y,
               int incy) {
  return run(handle, [&](Call call) { apply(call, alpha, symmetric(full_half(uplo, A, n, lda)), x, incx, beta, y, incy); });
}

COCLPY_ROUTINE(syr, Fill uplo, int n, const T* alpha, const T* x, int incx, T* A, int lda) {
  return run(handle, [&](Call call) { rank_1(call, alpha, x, incx, symmetric(full_half(uplo, A, n, lda))); });
}

COCLPY_ROUTINE(syr2, Fill uplo, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* A, int lda) {
  return run(handle, [&](Call call) { rank_2(call, alpha, x, incx, y, incy, symmetric(full_half(uplo, A, n, lda))); });
}

#endif
