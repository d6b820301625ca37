/* What cuSOLVER's dense and sparse parts share. */
#pragma once
#define CUSOLVER_COMMON_H_

#include "coclpy/each_number_type.h"
#include "cublas_v2.h"

#define CUSOLVER_VER_MAJOR 11
#define CUSOLVER_VER_MINOR 7
#define CUSOLVER_VER_PATCH 5
#define CUSOLVER_VERSION 11705

typedef int cusolver_int_t;

typedef enum {
  CUSOLVER_STATUS_SUCCESS, CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_ALLOC_FAILED,
  CUSOLVER_STATUS_INVALID_VALUE, CUSOLVER_STATUS_ARCH_MISMATCH, CUSOLVER_STATUS_MAPPING_ERROR,
  CUSOLVER_STATUS_EXECUTION_FAILED, CUSOLVER_STATUS_INTERNAL_ERROR, CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
  CUSOLVER_STATUS_NOT_SUPPORTED, CUSOLVER_STATUS_ZERO_PIVOT, CUSOLVER_STATUS_INVALID_LICENSE
} cusolverStatus_t;
typedef enum {
  CUSOLVER_EIG_TYPE_1 = 1, CUSOLVER_EIG_TYPE_2, CUSOLVER_EIG_TYPE_3
} cusolverEigType_t;
typedef enum {
  CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR
} cusolverEigMode_t;
typedef enum {
  CUSOLVER_ALG_0, CUSOLVER_ALG_1, CUSOLVER_ALG_2
} cusolverAlgMode_t;
typedef enum {
  CUSOLVERDN_GETRF, CUSOLVERDN_POTRF
} cusolverDnFunction_t;

#define COCLPY_CUSOLVER_CALLS(ROW) \
  ROW(cusolverGetProperty, get_property, libraryPropertyType part, int* value) \
  ROW(cusolverGetVersion, get_version, int* version)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cusolverStatus_t name(__VA_ARGS__);
COCLPY_CUSOLVER_CALLS(COCLPY_DECLARE)
#undef COCLPY_DECLARE
