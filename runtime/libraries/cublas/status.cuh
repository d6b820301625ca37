// The status that cuBLAS and its kin give for each failure.
#pragma once

#include <cublas_v2.h>

#include "../common/support.cuh"

namespace coclpy::libraries::blas {

inline cublasStatus_t translate(Failure failure) {
  switch (failure) {
    case Failure::not_initialised: return CUBLAS_STATUS_NOT_INITIALIZED;
    case Failure::invalid_value: return CUBLAS_STATUS_INVALID_VALUE;
    case Failure::not_supported: return CUBLAS_STATUS_NOT_SUPPORTED;
    case Failure::out_of_memory: return CUBLAS_STATUS_ALLOC_FAILED;
    case Failure::execution_failed: break;
  }
  return CUBLAS_STATUS_EXECUTION_FAILED;
}

}  // namespace coclpy::libraries::blas
