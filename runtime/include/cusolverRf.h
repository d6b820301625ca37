/* cuSOLVER's refactorisation, for many sparse matrices that can share their pivots. Link with -lcusolver. */
#pragma once

#include "cusolver_common.h"

typedef struct cusolverRfCommon* cusolverRfHandle_t;

typedef enum {
  CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF, CUSOLVERRF_RESET_VALUES_FAST_MODE_ON
} cusolverRfResetValuesFastMode_t;
typedef enum {
  CUSOLVERRF_MATRIX_FORMAT_CSR, CUSOLVERRF_MATRIX_FORMAT_CSC
} cusolverRfMatrixFormat_t;
typedef enum {
  CUSOLVERRF_UNIT_DIAGONAL_STORED_L, CUSOLVERRF_UNIT_DIAGONAL_STORED_U, CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L,
  CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U
} cusolverRfUnitDiagonal_t;
typedef enum {
  CUSOLVERRF_FACTORIZATION_ALG0, CUSOLVERRF_FACTORIZATION_ALG1, CUSOLVERRF_FACTORIZATION_ALG2
} cusolverRfFactorization_t;
typedef enum {
  CUSOLVERRF_TRIANGULAR_SOLVE_ALG1 = 1, CUSOLVERRF_TRIANGULAR_SOLVE_ALG2, CUSOLVERRF_TRIANGULAR_SOLVE_ALG3
} cusolverRfTriangularSolve_t;
typedef enum {
  CUSOLVERRF_NUMERIC_BOOST_NOT_USED, CUSOLVERRF_NUMERIC_BOOST_USED
} cusolverRfNumericBoostReport_t;

#define COCLPY_REFACTOR_SETUP(ROW, name) \
  ROW(name, again::set_up, int n, int nnzA, int* offsetsA, int* indicesA, double* valuesA, int nnzL, int* offsetsL, \
      int* indicesL, double* valuesL, int nnzU, int* offsetsU, int* indicesU, double* valuesU, int* P, int* Q, \
      cusolverRfHandle_t handle)

#define COCLPY_CUSOLVER_REFACTOR(ROW) \
  ROW(cusolverRfCreate, create, cusolverRfHandle_t* handle) \
  ROW(cusolverRfDestroy, destroy, cusolverRfHandle_t handle) \
  ROW(cusolverRfSetMatrixFormat, again::Format::set, cusolverRfHandle_t handle, cusolverRfMatrixFormat_t format, \
      cusolverRfUnitDiagonal_t diagonal) \
  ROW(cusolverRfGetMatrixFormat, again::Format::get, cusolverRfHandle_t handle, cusolverRfMatrixFormat_t* format, \
      cusolverRfUnitDiagonal_t* diagonal) \
  ROW(cusolverRfSetAlgs, again::Algorithms::set, cusolverRfHandle_t handle, cusolverRfFactorization_t factor, \
      cusolverRfTriangularSolve_t solve) \
  ROW(cusolverRfGetAlgs, again::Algorithms::get, cusolverRfHandle_t handle, cusolverRfFactorization_t* factor, \
      cusolverRfTriangularSolve_t* solve) \
  ROW(cusolverRfSetResetValuesFastMode, again::FastMode::set, cusolverRfHandle_t handle, \
      cusolverRfResetValuesFastMode_t mode) \
  ROW(cusolverRfGetResetValuesFastMode, again::FastMode::get, cusolverRfHandle_t handle, \
      cusolverRfResetValuesFastMode_t* mode) \
  ROW(cusolverRfSetNumericProperties, again::set_limits, cusolverRfHandle_t handle, double zero, double boost) \
  ROW(cusolverRfGetNumericProperties, again::get_limits, cusolverRfHandle_t handle, double* zero, double* boost) \
  ROW(cusolverRfGetNumericBoostReport, again::report_boost, cusolverRfHandle_t handle, \
      cusolverRfNumericBoostReport_t* report) \
  COCLPY_REFACTOR_SETUP(ROW, cusolverRfSetupHost) \
  COCLPY_REFACTOR_SETUP(ROW, cusolverRfSetupDevice) \
  ROW(cusolverRfResetValues, again::reset_values, int n, int nnzA, int* offsetsA, int* indicesA, double* valuesA, \
      int* P, int* Q, cusolverRfHandle_t handle) \
  ROW(cusolverRfAnalyze, again::analyse, cusolverRfHandle_t handle) \
  ROW(cusolverRfRefactor, again::refactor, cusolverRfHandle_t handle) \
  ROW(cusolverRfSolve, again::solve, cusolverRfHandle_t handle, int* P, int* Q, int nrhs, double* work, int ldwork, \
      double* XF, int ldxf)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cusolverStatus_t name(__VA_ARGS__);
COCLPY_CUSOLVER_REFACTOR(COCLPY_DECLARE)
#undef COCLPY_DECLARE
