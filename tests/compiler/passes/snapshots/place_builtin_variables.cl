// __global__ void pick(unsigned int *out, int axis)
__kernel void pick(__global uint *out, int axis)
{
    int threadIdx[4] __attribute__((aligned(16)));
    *threadIdx = THREAD_INDEX_X;
    threadIdx[1] = THREAD_INDEX_Y;
    threadIdx[2] = THREAD_INDEX_Z;
    *out = threadIdx[axis];
}
