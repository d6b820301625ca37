// __global__ void lane(unsigned int *out)
__kernel void lane(__global uint *out)
{
    *out = THREAD_RANK & 31u;
}
