/* The legacy cuBLAS API, which has one handle for the process. Link with -lcublas. */
#pragma once

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names different meanings; include only one"
#endif
#define CUBLAS_H_

#include "cublas_api.h"

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif
cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasAlloc(int n, int elemSize, void** pointer);
cublasStatus_t cublasFree(void* pointer);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);
cublasHandle_t __coclpy_cublas_handle(void);
void __coclpy_cublas_record(cublasStatus_t status);
#ifdef __cplusplus
}
#endif

/* The place of a letter, in either case, among `choices`. Any other gets a value that is refused. */
static inline int __coclpy_cublas_option(char letter, const char* choices) {
  int place = 0;
  while (choices[place] && choices[place] != (letter | 0x20)) ++place;
  return choices[place] ? place : 3;
}

#define COCLPY_BLAS_PART "legacy.h"
#include "coclpy/cublas/each_type.h"
