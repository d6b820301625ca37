// Matrix-matrix routines. Included by routines.cuh for each element type T, whose real part is R.

// c = alpha * a * b + beta * c, or with a on the right of b.
inline void multiply_on(Call call, Side side, const T* alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
  if (!is_left(side)) std::swap(a, b);
  multiply(call, call.scalar<T>(alpha), a, b, beta, c);
}

// An n x k factor of the symmetric or Hermitian matrix c.
inline Matrix<T> factor_of(const Matrix<T>& c, Operation trans, const T* data, int k, int leading) {
  require(!is_complex<T> || trans != (c.mirror == Mirror::hermitian ? CUBLAS_OP_T : CUBLAS_OP_C));
  return operand(trans, data, c.rows, k, leading);
}

COCLPY_EXTENSION(gemmStridedBatched, Operation transa, Operation transb, int m, int n, int k, const T* alpha, const T* A,
                 int lda, Index strideA, const T* B, int ldb, Index strideB, const T* beta, T* C, int ldc, Index strideC,
                 int batches) {
  return run(handle, [&](Call call) {
    multiply(call, call.scalar<T>(alpha), operand(transa, A, m, k, lda).batched(strideA),
             operand(transb, B, k, n, ldb).batched(strideB), call.scalar<T>(beta), general(C, m, n, ldc).batched(strideC),
             batches);
  });
}

COCLPY_EXTENSION(gemmBatched, Operation transa, Operation transb, int m, int n, int k, const T* alpha, const T* const A[],
                 int lda, const T* const B[], int ldb, const T* beta, T* const C[], int ldc, int batches) {
  return run(handle, [&](Call call) {
    multiply(call, call.scalar<T>(alpha), operand(transa, A, m, k, lda), operand(transb, B, k, n, ldb),
             call.scalar<T>(beta), general(C, m, n, ldc), batches);
  });
}

COCLPY_ROUTINE(gemm, Operation transa, Operation transb, int m, int n, int k, const T* alpha, const T* A, int lda,
               const T* B, int ldb, const T* beta, T* C, int ldc) {
  return COCLPY_NAME(gemmStridedBatched)(handle, transa, transb, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, C, ldc, 0, 1);
}

// The routines named `sy` or `he`, after the `kind` of matrix that they read or update.
#define COCLPY_MIRRORED(prefix, kind, Beta)                                                                         \
  COCLPY_ROUTINE(prefix##mm, Side side, Fill uplo, int m, int n, const T* alpha, const T* A, int lda, const T* B,   \
                 int ldb, const T* beta, T* C, int ldc) {                                                           \
    return run(handle, [&](Call call) {                                                                             \
      multiply_on(call, side, alpha, kind(full_half(uplo, A, is_left(side) ? m : n, lda)), general(B, m, n, ldb),   \
                  call.scalar<T>(beta), general(C, m, n, ldc));                                                     \
    });                                                                                                             \
  }                                                                                                                 \
  COCLPY_ROUTINE(prefix##rk, Fill uplo, Operation trans, int n, int k, const Beta* alpha, const T* A, int lda,      \
                 const Beta* beta, T* C, int ldc) {                                                                 \
    return COCLPY_RANK_K(update, kind, A, lda);                                                                     \
  }                                                                                                                 \
  COCLPY_EXTENSION(prefix##rkx, Fill uplo, Operation trans, int n, int k, const T* alpha, const T* A, int lda,      \
                   const T* B, int ldb, const Beta* beta, T* C, int ldc) {                                          \
    return COCLPY_RANK_K(update, kind, B, ldb);                                                                     \
  }                                                                                                                 \
  COCLPY_ROUTINE(prefix##r2k, Fill uplo, Operation trans, int n, int k, const T* alpha, const T* A, int lda,        \
                 const T* B, int ldb, const Beta* beta, T* C, int ldc) {                                            \
    return COCLPY_RANK_K(update_both_ways, kind, B, ldb);                                                           \
  }
#define COCLPY_RANK_K(updater, kind, B, ldb)                                                                        \
  run(handle, [&](Call call) {                                                                                      \
    Matrix<T> c = kind(full_half(uplo, C, n, ldc));                                                                 \
    updater(call, call.scalar<T>(alpha), factor_of(c, trans, A, k, lda), factor_of(c, trans, B, k, ldb),            \
            call.scalar<T>(beta), c);                                                                               \
  })
COCLPY_MIRRORED(sy, symmetric, T)
#if COCLPY_IS_COMPLEX
COCLPY_MIRRORED(he, hermitian, R)
#endif
#undef COCLPY_RANK_K

COCLPY_ROUTINE(trmm, Side side, Fill uplo, Operation trans, Diagonal diag, int m, int n, const T* alpha, const T* A,
               int lda, const T* B, int ldb, T* C, int ldc) {
  return run(handle, [&](Call call) {
    Matrix<T> a = triangular(trans, diag, full_half(uplo, A, is_left(side) ? m : n, lda)), b = general(B, m, n, ldb);
    multiply_on(call, side, alpha, a, B == C ? copy_as<T>(call, b) : b, {}, general(C, m, n, ldc));
  });
}

COCLPY_ROUTINE(trsm, Side side, Fill uplo, Operation trans, Diagonal diag, int m, int n, const T* alpha, const T* A,
               int lda, T* B, int ldb) {
  return run(handle, [&](Call call) {
    Matrix<T> a = triangular(trans, diag, full_half(uplo, A, is_left(side) ? m : n, lda));
    solve(call, side, call.scalar<T>(alpha), a, general(B, m, n, ldb));
  });
}

COCLPY_EXTENSION(trsmBatched, Side side, Fill uplo, Operation trans, Diagonal diag, int m, int n, const T* alpha,
                 const T* const A[], int lda, T* const B[], int ldb, int batches) {
  return run(handle, [&](Call call) {
    Matrix<T> a = triangular(trans, diag, full_half(uplo, A, is_left(side) ? m : n, lda));
    solve(call, side, call.scalar<T>(alpha), a, general(B, m, n, ldb), batches);
  });
}

COCLPY_EXTENSION(geam, Operation transa, Operation transb, int m, int n, const T* alpha, const T* A, int lda,
                 const T* beta, const T* B, int ldb, T* C, int ldc) {
  return run(handle, [&](Call call) {
    require(A != C || (transa == CUBLAS_OP_N && lda == ldc));
    require(B != C || (transb == CUBLAS_OP_N && ldb == ldc));
    add(call, call.scalar<T>(alpha), operand(transa, A, m, n, lda), call.scalar<T>(beta), operand(transb, B, m, n, ldb),
        general(C, m, n, ldc));
  });
}

COCLPY_EXTENSION(tpttr, Fill uplo, int n, const T* AP, T* A, int lda) {
  return run(handle, [&](Call call) { convert(call, packed_half(uplo, AP, n), full_half(uplo, A, n, lda)); });
}

COCLPY_EXTENSION(trttp, Fill uplo, int n, const T* A, int lda, T* AP) {
  return run(handle, [&](Call call) { convert(call, full_half(uplo, A, n, lda), packed_half(uplo, AP, n)); });
}

COCLPY_EXTENSION(dgmm, Side side, int m, int n, const T* A, int lda, const T* x, int incx, T* C, int ldc) {
  return run(handle, [&](Call call) {
    Matrix<T> a = general(A, m, n, lda), c = general(C, m, n, ldc);
    if (is_left(side)) a = a.transposed(), c = c.transposed();
    Matrix<T> diagonal = column(x, a.columns, incx == 0 ? 1 : incx);
    diagonal.cells.row_step = incx;  // Alone among the routines, this one takes a step of 0.
    scale_columns(call, a, diagonal.transposed(), c);
  });
}

COCLPY_EXTENSION(getrfBatched, int n, T* const A[], int lda, int* pivots, int* info, int batches) {
  return run(handle, [&](Call call) {
    factorise(call, general(A, n, n, lda), pivots, batches);
    find_singular(call, general(A, n, n, lda), info, batches);
  });
}

COCLPY_EXTENSION(getrsBatched, Operation trans, int n, int nrhs, const T* const A[], int lda, const int* pivots,
                 T* const B[], int ldb, int* info, int batches) {
  return run(handle, [&](Call call) {
    int& outcome = given(info);
    solve_factorised(call, trans, general(A, n, n, lda), pivots, general(B, n, nrhs, ldb), batches);
    outcome = 0;
  });
}

COCLPY_EXTENSION(getriBatched, int n, const T* const A[], int lda, const int* pivots, T* const C[], int ldc, int* info,
                 int batches) {
  return run(handle, [&](Call call) {
    invert_factorised(call, general(A, n, n, lda), pivots, general(C, n, n, ldc), batches);
    find_singular(call, general(A, n, n, lda), info, batches);
  });
}

COCLPY_EXTENSION(gelsBatched, Operation trans, int m, int n, int nrhs, T* const A[], int lda, T* const C[], int ldc,
                 int* info, int* device_info, int batches) {
  return run(handle, [&](Call call) {
    int& outcome = given(info);
    require(trans == CUBLAS_OP_N && m >= n, Failure::not_supported);
    fit(call, general(A, m, n, lda), general(C, m, nrhs, ldc), batches);
    find_singular(call, general(A, n, n, lda), device_info, batches);
    outcome = 0;
  });
}
