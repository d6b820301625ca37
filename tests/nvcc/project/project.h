#ifndef PROJECT_H
#define PROJECT_H
#include <cuda_runtime.h>

#ifdef __CUDACC__
extern __constant__ int factor;
extern __device__ int calls;
__device__ int scaled(int value);
#endif

#ifdef __cplusplus
extern "C" {
#endif
void set_factor(int value);
void add_one(int *values);
int apply_scale(int *values);
int *device_values(void);
#ifdef __cplusplus
}
#endif

#endif
