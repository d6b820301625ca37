// __global__ void shift(unsigned int *x, int count)
__kernel void shift(__global uint *x, int count)
{
    *x = cuda_shl32(*x, (uint)count);
}
