// __global__ void blend(float *x, float a, float b)
__kernel void blend(__global float *x, float a, float b)
{
    *x = fma(a, *x, b);
}
