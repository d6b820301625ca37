// cuBLAS and cuBLASLt. One translation unit, so that each kernel is translated once.
#include <cublasLt.h>
#include <cublas_v2.h>

#include "givens.cuh"
#include "handle.cuh"
#include "matmul.cuh"
#include "mixed.cuh"
#include "mixed_vector.cuh"
#include "solve.cuh"
#include "vector.cuh"

#define COCLPY_BLAS_PART "../../../libraries/cublas/routines.cuh"
#include <coclpy/cublas/each_type.h>
