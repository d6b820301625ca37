/* cuBLAS's routines for one element type; see each_type.h. Each takes a handle first. */

#define COCLPY_IN(name, step) const COCLPY_T* name, int step
#define COCLPY_OUT(name, step) COCLPY_T* name, int step
#define COCLPY_TRIANGLE cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag
#define COCLPY_PRODUCT cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define COCLPY_ROUTINE(name, ...) COCLPY_BLAS_V2(COCLPY_NAME(name), __VA_ARGS__)
#define COCLPY_EXTENSION(name, ...) cublasStatus_t COCLPY_NAME(name)(cublasHandle_t handle, __VA_ARGS__)

/* Symmetric and Hermitian routines have the same shapes. */
#define COCLPY_MATRIX_VECTOR(name, ...)                                                            \
  COCLPY_ROUTINE(name, cublasFillMode_t uplo, int n, __VA_ARGS__, COCLPY_IN(x, incx),              \
                 const COCLPY_T* beta, COCLPY_OUT(y, incy))
#define COCLPY_RANK_1(name, Alpha, ...)                                                            \
  COCLPY_ROUTINE(name, cublasFillMode_t uplo, int n, const Alpha* alpha, COCLPY_IN(x, incx), __VA_ARGS__)
#define COCLPY_OUTER(name)                                                                         \
  COCLPY_ROUTINE(name, int m, int n, const COCLPY_T* alpha, COCLPY_IN(x, incx), COCLPY_IN(y, incy), \
                 COCLPY_OUT(A, lda))
#define COCLPY_MATRIX_MATRIX(name)                                                                 \
  COCLPY_ROUTINE(name, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n,                 \
                 const COCLPY_T* alpha, COCLPY_IN(A, lda), COCLPY_IN(B, ldb), const COCLPY_T* beta, \
                 COCLPY_OUT(C, ldc))
#define COCLPY_RANK_K(Alpha, Beta, ...)                                                            \
  cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const Alpha* alpha, __VA_ARGS__,   \
      const Beta* beta, COCLPY_OUT(C, ldc)

/* Level 1 */
COCLPY_BLAS_V2(COCLPY_INDEX_NAME(amax), int n, COCLPY_IN(x, incx), int* result);
COCLPY_BLAS_V2(COCLPY_INDEX_NAME(amin), int n, COCLPY_IN(x, incx), int* result);
COCLPY_BLAS_V2(COCLPY_NORM_NAME(asum), int n, COCLPY_IN(x, incx), COCLPY_REAL* result);
COCLPY_BLAS_V2(COCLPY_NORM_NAME(nrm2), int n, COCLPY_IN(x, incx), COCLPY_REAL* result);
COCLPY_ROUTINE(axpy, int n, const COCLPY_T* alpha, COCLPY_IN(x, incx), COCLPY_OUT(y, incy));
COCLPY_ROUTINE(copy, int n, COCLPY_IN(x, incx), COCLPY_OUT(y, incy));
COCLPY_ROUTINE(scal, int n, const COCLPY_T* alpha, COCLPY_OUT(x, incx));
COCLPY_ROUTINE(swap, int n, COCLPY_OUT(x, incx), COCLPY_OUT(y, incy));
COCLPY_ROUTINE(rot, int n, COCLPY_OUT(x, incx), COCLPY_OUT(y, incy), const COCLPY_REAL* c, const COCLPY_T* s);
COCLPY_ROUTINE(rotg, COCLPY_T* a, COCLPY_T* b, COCLPY_REAL* c, COCLPY_T* s);
#if COCLPY_IS_COMPLEX
COCLPY_ROUTINE(dotu, int n, COCLPY_IN(x, incx), COCLPY_IN(y, incy), COCLPY_T* result);
COCLPY_ROUTINE(dotc, int n, COCLPY_IN(x, incx), COCLPY_IN(y, incy), COCLPY_T* result);
COCLPY_BLAS_V2(COCLPY_BY_REAL_NAME(scal), int n, const COCLPY_REAL* alpha, COCLPY_OUT(x, incx));
COCLPY_BLAS_V2(COCLPY_BY_REAL_NAME(rot), int n, COCLPY_OUT(x, incx), COCLPY_OUT(y, incy),
               const COCLPY_REAL* c, const COCLPY_REAL* s);
#else
COCLPY_ROUTINE(dot, int n, COCLPY_IN(x, incx), COCLPY_IN(y, incy), COCLPY_T* result);
COCLPY_ROUTINE(rotm, int n, COCLPY_OUT(x, incx), COCLPY_OUT(y, incy), const COCLPY_T* param);
COCLPY_ROUTINE(rotmg, COCLPY_T* d1, COCLPY_T* d2, COCLPY_T* x1, const COCLPY_T* y1, COCLPY_T* param);
#endif

/* Level 2 */
COCLPY_ROUTINE(gemv, cublasOperation_t trans, int m, int n, const COCLPY_T* alpha, COCLPY_IN(A, lda),
               COCLPY_IN(x, incx), const COCLPY_T* beta, COCLPY_OUT(y, incy));
COCLPY_ROUTINE(gbmv, cublasOperation_t trans, int m, int n, int kl, int ku, const COCLPY_T* alpha,
               COCLPY_IN(A, lda), COCLPY_IN(x, incx), const COCLPY_T* beta, COCLPY_OUT(y, incy));
COCLPY_ROUTINE(trmv, COCLPY_TRIANGLE, int n, COCLPY_IN(A, lda), COCLPY_OUT(x, incx));
COCLPY_ROUTINE(trsv, COCLPY_TRIANGLE, int n, COCLPY_IN(A, lda), COCLPY_OUT(x, incx));
COCLPY_ROUTINE(tbmv, COCLPY_TRIANGLE, int n, int k, COCLPY_IN(A, lda), COCLPY_OUT(x, incx));
COCLPY_ROUTINE(tbsv, COCLPY_TRIANGLE, int n, int k, COCLPY_IN(A, lda), COCLPY_OUT(x, incx));
COCLPY_ROUTINE(tpmv, COCLPY_TRIANGLE, int n, const COCLPY_T* AP, COCLPY_OUT(x, incx));
COCLPY_ROUTINE(tpsv, COCLPY_TRIANGLE, int n, const COCLPY_T* AP, COCLPY_OUT(x, incx));
COCLPY_MATRIX_VECTOR(symv, const COCLPY_T* alpha, COCLPY_IN(A, lda));
COCLPY_RANK_1(syr, COCLPY_T, COCLPY_OUT(A, lda));
COCLPY_RANK_1(syr2, COCLPY_T, COCLPY_IN(y, incy), COCLPY_OUT(A, lda));
#if COCLPY_IS_COMPLEX
COCLPY_OUTER(geru);
COCLPY_OUTER(gerc);
COCLPY_MATRIX_VECTOR(hemv, const COCLPY_T* alpha, COCLPY_IN(A, lda));
COCLPY_MATRIX_VECTOR(hbmv, int k, const COCLPY_T* alpha, COCLPY_IN(A, lda));
COCLPY_MATRIX_VECTOR(hpmv, const COCLPY_T* alpha, const COCLPY_T* AP);
COCLPY_RANK_1(her, COCLPY_REAL, COCLPY_OUT(A, lda));
COCLPY_RANK_1(her2, COCLPY_T, COCLPY_IN(y, incy), COCLPY_OUT(A, lda));
COCLPY_RANK_1(hpr, COCLPY_REAL, COCLPY_T* AP);
COCLPY_RANK_1(hpr2, COCLPY_T, COCLPY_IN(y, incy), COCLPY_T* AP);
#else
COCLPY_OUTER(ger);
COCLPY_MATRIX_VECTOR(sbmv, int k, const COCLPY_T* alpha, COCLPY_IN(A, lda));
COCLPY_MATRIX_VECTOR(spmv, const COCLPY_T* alpha, const COCLPY_T* AP);
COCLPY_RANK_1(spr, COCLPY_T, COCLPY_T* AP);
COCLPY_RANK_1(spr2, COCLPY_T, COCLPY_IN(y, incy), COCLPY_T* AP);
#endif

/* Level 3 */
COCLPY_ROUTINE(gemm, COCLPY_PRODUCT, const COCLPY_T* alpha, COCLPY_IN(A, lda), COCLPY_IN(B, ldb),
               const COCLPY_T* beta, COCLPY_OUT(C, ldc));
COCLPY_MATRIX_MATRIX(symm);
COCLPY_ROUTINE(syrk, COCLPY_RANK_K(COCLPY_T, COCLPY_T, COCLPY_IN(A, lda)));
COCLPY_ROUTINE(syr2k, COCLPY_RANK_K(COCLPY_T, COCLPY_T, COCLPY_IN(A, lda), COCLPY_IN(B, ldb)));
COCLPY_EXTENSION(syrkx, COCLPY_RANK_K(COCLPY_T, COCLPY_T, COCLPY_IN(A, lda), COCLPY_IN(B, ldb)));
COCLPY_ROUTINE(trmm, cublasSideMode_t side, COCLPY_TRIANGLE, int m, int n, const COCLPY_T* alpha,
               COCLPY_IN(A, lda), COCLPY_IN(B, ldb), COCLPY_OUT(C, ldc));
COCLPY_ROUTINE(trsm, cublasSideMode_t side, COCLPY_TRIANGLE, int m, int n, const COCLPY_T* alpha,
               COCLPY_IN(A, lda), COCLPY_OUT(B, ldb));
#if COCLPY_IS_COMPLEX
COCLPY_MATRIX_MATRIX(hemm);
COCLPY_ROUTINE(herk, COCLPY_RANK_K(COCLPY_REAL, COCLPY_REAL, COCLPY_IN(A, lda)));
COCLPY_ROUTINE(her2k, COCLPY_RANK_K(COCLPY_T, COCLPY_REAL, COCLPY_IN(A, lda), COCLPY_IN(B, ldb)));
COCLPY_EXTENSION(herkx, COCLPY_RANK_K(COCLPY_T, COCLPY_REAL, COCLPY_IN(A, lda), COCLPY_IN(B, ldb)));
#endif

/* Batches and other extensions */
COCLPY_EXTENSION(gemmBatched, COCLPY_PRODUCT, const COCLPY_T* alpha, const COCLPY_T* const A[], int lda,
                 const COCLPY_T* const B[], int ldb, const COCLPY_T* beta, COCLPY_T* const C[], int ldc,
                 int batchCount);
COCLPY_EXTENSION(gemmStridedBatched, COCLPY_PRODUCT, const COCLPY_T* alpha, COCLPY_IN(A, lda),
                 long long strideA, COCLPY_IN(B, ldb), long long strideB, const COCLPY_T* beta,
                 COCLPY_OUT(C, ldc), long long strideC, int batchCount);
COCLPY_EXTENSION(gemvBatched, cublasOperation_t trans, int m, int n, const COCLPY_T* alpha,
                 const COCLPY_T* const A[], int lda, const COCLPY_T* const x[], int incx,
                 const COCLPY_T* beta, COCLPY_T* const y[], int incy, int batchCount);
COCLPY_EXTENSION(gemvStridedBatched, cublasOperation_t trans, int m, int n, const COCLPY_T* alpha,
                 COCLPY_IN(A, lda), long long strideA, COCLPY_IN(x, incx), long long stridex,
                 const COCLPY_T* beta, COCLPY_OUT(y, incy), long long stridey, int batchCount);
COCLPY_EXTENSION(trsmBatched, cublasSideMode_t side, COCLPY_TRIANGLE, int m, int n, const COCLPY_T* alpha,
                 const COCLPY_T* const A[], int lda, COCLPY_T* const B[], int ldb, int batchCount);
COCLPY_EXTENSION(geam, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                 const COCLPY_T* alpha, COCLPY_IN(A, lda), const COCLPY_T* beta, COCLPY_IN(B, ldb),
                 COCLPY_OUT(C, ldc));
COCLPY_EXTENSION(tpttr, cublasFillMode_t uplo, int n, const COCLPY_T* AP, COCLPY_OUT(A, lda));
COCLPY_EXTENSION(trttp, cublasFillMode_t uplo, int n, COCLPY_IN(A, lda), COCLPY_T* AP);
COCLPY_EXTENSION(dgmm, cublasSideMode_t side, int m, int n, COCLPY_IN(A, lda), COCLPY_IN(x, incx),
                 COCLPY_OUT(C, ldc));
COCLPY_EXTENSION(getrfBatched, int n, COCLPY_T* const A[], int lda, int* pivots, int* info, int batchCount);
COCLPY_EXTENSION(getrsBatched, cublasOperation_t trans, int n, int nrhs, const COCLPY_T* const A[], int lda,
                 const int* pivots, COCLPY_T* const B[], int ldb, int* info, int batchCount);
COCLPY_EXTENSION(getriBatched, int n, const COCLPY_T* const A[], int lda, const int* pivots,
                 COCLPY_T* const C[], int ldc, int* info, int batchCount);
COCLPY_EXTENSION(gelsBatched, cublasOperation_t trans, int m, int n, int nrhs, COCLPY_T* const A[], int lda,
                 COCLPY_T* const C[], int ldc, int* info, int* deviceInfo, int batchCount);

#undef COCLPY_IN
#undef COCLPY_OUT
#undef COCLPY_TRIANGLE
#undef COCLPY_PRODUCT
#undef COCLPY_ROUTINE
#undef COCLPY_EXTENSION
#undef COCLPY_MATRIX_VECTOR
#undef COCLPY_RANK_1
#undef COCLPY_OUTER
#undef COCLPY_MATRIX_MATRIX
#undef COCLPY_RANK_K
