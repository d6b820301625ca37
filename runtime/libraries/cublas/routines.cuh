// The exported routines of one element type; see coclpy/cublas/each_type.h.

#define COCLPY_JOINED(name) name##_v2
#define COCLPY_EXPORT(name, ...) extern "C" cublasStatus_t COCLPY_JOINED(name)(cublasHandle_t handle, __VA_ARGS__)
#define COCLPY_ROUTINE(name, ...) COCLPY_EXPORT(COCLPY_NAME(name), __VA_ARGS__)
#define COCLPY_EXTENSION(name, ...) extern "C" cublasStatus_t COCLPY_NAME(name)(cublasHandle_t handle, __VA_ARGS__)

// Where a real routine is named for symmetry, its complex twin is named for Hermite.
#undef COCLPY_TWIN
#if COCLPY_IS_COMPLEX
#define COCLPY_TWIN(real, complex) complex
#else
#define COCLPY_TWIN(real, complex) real
#endif
#define COCLPY_TWIN_ROUTINE(names, ...) COCLPY_ROUTINE(COCLPY_TWIN names, __VA_ARGS__)

namespace coclpy::libraries::blas::COCLPY_NAME(_routines) {

using T = COCLPY_T;
using R = COCLPY_REAL;
using Fill = cublasFillMode_t;
using Operation = cublasOperation_t;
using Diagonal = cublasDiagType_t;
using Side = cublasSideMode_t;

#include "level1.cuh"
#include "level2.cuh"
#include "level3.cuh"

}  // namespace
