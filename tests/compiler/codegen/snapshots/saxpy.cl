#pragma OPENCL FP_CONTRACT OFF

#define BLOCK_INDEX_X ((uint)get_group_id(0))

#define BLOCK_SIZE_X ((uint)get_local_size(0))

#define THREAD_INDEX_X ((uint)get_local_id(0))

// __global__ void saxpy(float a, const float *x, float *y, int n)
__kernel void saxpy(float a, __global const float *x, __global float *y, int n)
{
    int i = BLOCK_INDEX_X * BLOCK_SIZE_X + THREAD_INDEX_X;
    if (i >= n) {
        return;
    }
    y[i] = fma(a, x[i], y[i]);
}
