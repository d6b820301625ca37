/* cuFFT. Link with -lcufft. A row is a call, the function of ours that does it, and its parameters. */
#pragma once
#define _CUFFT_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 4
#define CUFFT_VER_PATCH 1
#define CUFFT_VERSION 11401
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
#define CUFFTAPI

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

typedef enum cufftResult_t {
  CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR, CUFFT_NOT_SUPPORTED
} cufftResult;
typedef enum cufftType_t {
  CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_C2C = 0x29, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c, CUFFT_Z2Z = 0x69
} cufftType;

#define COCLPY_CUFFT_CALLS(ROW) \
  ROW(cufftPlan1d, create_and_make, cufftHandle* plan, int nx, cufftType type, int batch) \
  ROW(cufftMakePlan1d, make, cufftHandle plan, int nx, cufftType type, int batch, size_t* workSize) \
  ROW(cufftGetSize1d, measure, cufftHandle plan, int nx, cufftType type, int batch, size_t* workSize) \
  ROW(cufftEstimate1d, estimate, int nx, cufftType type, int batch, size_t* workSize) \
  ROW(cufftPlan2d, create_and_make, cufftHandle* plan, int nx, int ny, cufftType type) \
  ROW(cufftMakePlan2d, make, cufftHandle plan, int nx, int ny, cufftType type, size_t* workSize) \
  ROW(cufftGetSize2d, measure, cufftHandle plan, int nx, int ny, cufftType type, size_t* workSize) \
  ROW(cufftEstimate2d, estimate, int nx, int ny, cufftType type, size_t* workSize) \
  ROW(cufftPlan3d, create_and_make, cufftHandle* plan, int nx, int ny, int nz, cufftType type) \
  ROW(cufftMakePlan3d, make, cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* workSize) \
  ROW(cufftGetSize3d, measure, cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* workSize) \
  ROW(cufftEstimate3d, estimate, int nx, int ny, int nz, cufftType type, size_t* workSize) \
  ROW(cufftPlanMany, create_and_make, cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist, \
      int* onembed, int ostride, int odist, cufftType type, int batch) \
  ROW(cufftMakePlanMany, make, cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist, \
      int* onembed, int ostride, int odist, cufftType type, int batch, size_t* workSize) \
  ROW(cufftGetSizeMany, measure, cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist, \
      int* onembed, int ostride, int odist, cufftType type, int batch, size_t* workSize) \
  ROW(cufftEstimateMany, estimate, int rank, int* n, int* inembed, int istride, int idist, int* onembed, \
      int ostride, int odist, cufftType type, int batch, size_t* workSize) \
  ROW(cufftMakePlanMany64, make, cufftHandle plan, int rank, long long* n, long long* inembed, long long istride, \
      long long idist, long long* onembed, long long ostride, long long odist, cufftType type, long long batch, \
      size_t* workSize) \
  ROW(cufftGetSizeMany64, measure, cufftHandle plan, int rank, long long* n, long long* inembed, long long istride, \
      long long idist, long long* onembed, long long ostride, long long odist, cufftType type, long long batch, \
      size_t* workSize) \
  ROW(cufftCreate, create_plan, cufftHandle* plan) \
  ROW(cufftDestroy, destroy_plan, cufftHandle plan) \
  ROW(cufftGetSize, get_size, cufftHandle plan, size_t* workSize) \
  ROW(cufftSetWorkArea, set_work_area, cufftHandle plan, void* area) \
  ROW(cufftSetAutoAllocation, set_auto_allocation, cufftHandle plan, int allocates) \
  ROW(cufftSetStream, set_plan_stream, cufftHandle plan, cudaStream_t stream) \
  ROW(cufftGetVersion, get_version, int* version) \
  ROW(cufftGetProperty, get_property, libraryPropertyType part, \
      int* value) \
  ROW(cufftExecC2C, execute_as<CUFFT_C2C>, cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) \
  ROW(cufftExecR2C, execute_as<CUFFT_R2C>, cufftHandle plan, cufftReal* in, cufftComplex* out) \
  ROW(cufftExecC2R, execute_as<CUFFT_C2R>, cufftHandle plan, cufftComplex* in, cufftReal* out) \
  ROW(cufftExecZ2Z, execute_as<CUFFT_Z2Z>, cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out, \
      int direction) \
  ROW(cufftExecD2Z, execute_as<CUFFT_D2Z>, cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) \
  ROW(cufftExecZ2D, execute_as<CUFFT_Z2D>, cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cufftResult name(__VA_ARGS__);
COCLPY_CUFFT_CALLS(COCLPY_DECLARE)
#undef COCLPY_DECLARE
