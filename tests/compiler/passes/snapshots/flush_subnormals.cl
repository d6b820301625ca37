// __global__ void halve(float *x)
__kernel void halve(__global float *x)
{
    *x = cuda_ftz_mul(cuda_ftz_operand(*x), 0.5f);
}
