/* Includes the file COCLPY_BLAS_PART once for each of BLAS's four element types. The part sees:

     COCLPY_T, COCLPY_REAL      the element and its real component
     COCLPY_IS_COMPLEX          0 or 1
     COCLPY_NAME(gemm)          cublasSgemm ... cublasZgemm
     COCLPY_INDEX_NAME(amax)    cublasIsamax ... cublasIzamax
     COCLPY_NORM_NAME(nrm2)     cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2
     COCLPY_BY_REAL_NAME(scal)  cublasSscal, cublasDscal, cublasCsscal, cublasZdscal */

#define COCLPY_T float
#define COCLPY_REAL float
#define COCLPY_IS_COMPLEX 0
#define COCLPY_NAME(name) cublasS##name
#define COCLPY_INDEX_NAME(name) cublasIs##name
#define COCLPY_NORM_NAME(name) cublasS##name
#define COCLPY_BY_REAL_NAME(name) cublasS##name
#include "one_type.h"

#define COCLPY_T double
#define COCLPY_REAL double
#define COCLPY_IS_COMPLEX 0
#define COCLPY_NAME(name) cublasD##name
#define COCLPY_INDEX_NAME(name) cublasId##name
#define COCLPY_NORM_NAME(name) cublasD##name
#define COCLPY_BY_REAL_NAME(name) cublasD##name
#include "one_type.h"

#define COCLPY_T cuComplex
#define COCLPY_REAL float
#define COCLPY_IS_COMPLEX 1
#define COCLPY_NAME(name) cublasC##name
#define COCLPY_INDEX_NAME(name) cublasIc##name
#define COCLPY_NORM_NAME(name) cublasSc##name
#define COCLPY_BY_REAL_NAME(name) cublasCs##name
#include "one_type.h"

#define COCLPY_T cuDoubleComplex
#define COCLPY_REAL double
#define COCLPY_IS_COMPLEX 1
#define COCLPY_NAME(name) cublasZ##name
#define COCLPY_INDEX_NAME(name) cublasIz##name
#define COCLPY_NORM_NAME(name) cublasDz##name
#define COCLPY_BY_REAL_NAME(name) cublasZd##name
#include "one_type.h"

#undef COCLPY_BLAS_PART
