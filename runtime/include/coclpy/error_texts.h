// The name and the text of each error, for the host and for kernels.
#pragma once

#include "../driver_types.h"

namespace coclpy_errors {

__host__ __device__ inline const char* name_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return "cudaSuccess";
#define COCLPY_ROW(name, driver_name, code, text) \
  case code: return "cudaError" #name;
#include "error_list.h"
#undef COCLPY_ROW
    default: return "unrecognized error code";
  }
}

__host__ __device__ inline const char* text_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return "no error";
#define COCLPY_ROW(name, driver_name, code, text) \
  case code: return text;
#include "error_list.h"
#undef COCLPY_ROW
    default: return name_of(error);
  }
}

}  // namespace coclpy_errors
