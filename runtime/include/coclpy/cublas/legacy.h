/* The legacy routines for one element type, in terms of the current ones; see each_type.h. */

#define COCLPY_IN(name, step) const COCLPY_T* name, int step
#define COCLPY_OUT(name, step) COCLPY_T* name, int step
#define COCLPY_OP(letter) (cublasOperation_t) __coclpy_cublas_option(letter, "ntc")
#define COCLPY_SIDE (cublasSideMode_t) __coclpy_cublas_option(side, "lr")
#define COCLPY_FILL (cublasFillMode_t) __coclpy_cublas_option(uplo, "lu")
#define COCLPY_TRIANGLE COCLPY_FILL, COCLPY_OP(trans), (cublasDiagType_t) __coclpy_cublas_option(diag, "nu")
#define COCLPY_CALL(routine, ...) __coclpy_cublas_record(routine(__coclpy_cublas_handle(), __VA_ARGS__))
#define COCLPY_ACTION(name, parameters, ...) \
  static inline void COCLPY_NAME(name) parameters { COCLPY_CALL(COCLPY_NAME(name##_v2), __VA_ARGS__); }
#define COCLPY_QUERY(Result, NAME, name, parameters, ...) \
  static inline Result NAME(name) parameters {            \
    static Result zero;                                   \
    Result result = zero;                                 \
    COCLPY_CALL(NAME(name##_v2), __VA_ARGS__, &result);   \
    return result;                                        \
  }
#define COCLPY_DOT(name) \
  COCLPY_QUERY(COCLPY_T, COCLPY_NAME, name, (int n, COCLPY_IN(x, incx), COCLPY_IN(y, incy)), n, x, incx, y, incy)
#define COCLPY_OUTER(name)                                                                                       \
  COCLPY_ACTION(name, (int m, int n, COCLPY_T alpha, COCLPY_IN(x, incx), COCLPY_IN(y, incy), COCLPY_OUT(A, lda)), \
                m, n, &alpha, x, incx, y, incy, A, lda)

COCLPY_QUERY(int, COCLPY_INDEX_NAME, amax, (int n, COCLPY_IN(x, incx)), n, x, incx)
COCLPY_QUERY(int, COCLPY_INDEX_NAME, amin, (int n, COCLPY_IN(x, incx)), n, x, incx)
COCLPY_QUERY(COCLPY_REAL, COCLPY_NORM_NAME, asum, (int n, COCLPY_IN(x, incx)), n, x, incx)
COCLPY_QUERY(COCLPY_REAL, COCLPY_NORM_NAME, nrm2, (int n, COCLPY_IN(x, incx)), n, x, incx)
#if COCLPY_IS_COMPLEX
COCLPY_DOT(dotu)
COCLPY_DOT(dotc)
COCLPY_OUTER(geru)
COCLPY_OUTER(gerc)
#else
COCLPY_DOT(dot)
COCLPY_OUTER(ger)
#endif
COCLPY_ACTION(axpy, (int n, COCLPY_T alpha, COCLPY_IN(x, incx), COCLPY_OUT(y, incy)), n, &alpha, x, incx, y, incy)
COCLPY_ACTION(copy, (int n, COCLPY_IN(x, incx), COCLPY_OUT(y, incy)), n, x, incx, y, incy)
COCLPY_ACTION(scal, (int n, COCLPY_T alpha, COCLPY_OUT(x, incx)), n, &alpha, x, incx)
COCLPY_ACTION(swap, (int n, COCLPY_OUT(x, incx), COCLPY_OUT(y, incy)), n, x, incx, y, incy)
COCLPY_ACTION(rot, (int n, COCLPY_OUT(x, incx), COCLPY_OUT(y, incy), COCLPY_REAL c, COCLPY_T s),
              n, x, incx, y, incy, &c, &s)
COCLPY_ACTION(gemv, (char trans, int m, int n, COCLPY_T alpha, COCLPY_IN(A, lda), COCLPY_IN(x, incx), COCLPY_T beta,
                     COCLPY_OUT(y, incy)),
              COCLPY_OP(trans), m, n, &alpha, A, lda, x, incx, &beta, y, incy)
COCLPY_ACTION(trmv, (char uplo, char trans, char diag, int n, COCLPY_IN(A, lda), COCLPY_OUT(x, incx)),
              COCLPY_TRIANGLE, n, A, lda, x, incx)
COCLPY_ACTION(trsv, (char uplo, char trans, char diag, int n, COCLPY_IN(A, lda), COCLPY_OUT(x, incx)),
              COCLPY_TRIANGLE, n, A, lda, x, incx)
COCLPY_ACTION(gemm, (char transa, char transb, int m, int n, int k, COCLPY_T alpha, COCLPY_IN(A, lda),
                     COCLPY_IN(B, ldb), COCLPY_T beta, COCLPY_OUT(C, ldc)),
              COCLPY_OP(transa), COCLPY_OP(transb), m, n, k, &alpha, A, lda, B, ldb, &beta, C, ldc)
COCLPY_ACTION(symm, (char side, char uplo, int m, int n, COCLPY_T alpha, COCLPY_IN(A, lda), COCLPY_IN(B, ldb),
                     COCLPY_T beta, COCLPY_OUT(C, ldc)),
              COCLPY_SIDE, COCLPY_FILL, m, n, &alpha, A, lda, B, ldb, &beta, C, ldc)
COCLPY_ACTION(syrk, (char uplo, char trans, int n, int k, COCLPY_T alpha, COCLPY_IN(A, lda), COCLPY_T beta,
                     COCLPY_OUT(C, ldc)),
              COCLPY_FILL, COCLPY_OP(trans), n, k, &alpha, A, lda, &beta, C, ldc)
COCLPY_ACTION(trmm, (char side, char uplo, char trans, char diag, int m, int n, COCLPY_T alpha, COCLPY_IN(A, lda),
                     COCLPY_OUT(B, ldb)),
              COCLPY_SIDE, COCLPY_TRIANGLE, m, n, &alpha, A, lda, B, ldb, B, ldb)
COCLPY_ACTION(trsm, (char side, char uplo, char trans, char diag, int m, int n, COCLPY_T alpha, COCLPY_IN(A, lda),
                     COCLPY_OUT(B, ldb)),
              COCLPY_SIDE, COCLPY_TRIANGLE, m, n, &alpha, A, lda, B, ldb)

#undef COCLPY_IN
#undef COCLPY_OUT
#undef COCLPY_OP
#undef COCLPY_SIDE
#undef COCLPY_FILL
#undef COCLPY_TRIANGLE
#undef COCLPY_CALL
#undef COCLPY_ACTION
#undef COCLPY_QUERY
#undef COCLPY_DOT
#undef COCLPY_OUTER
