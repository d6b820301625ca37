#pragma OPENCL FP_CONTRACT OFF

// __global__ void saxpy(float a, const float *x, float *y, int n)
__kernel void saxpy(float a, __global const float *x, __global float *y, int n)
{
    int i = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
    if (i >= n) {
        return;
    }
    y[i] = fma(a, x[i], y[i]);
}
