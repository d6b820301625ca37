// __global__ void before(int *out, unsigned int step)
__kernel void before(__global int *out, uint step_)
{
    __local int row[64] __attribute__((aligned(16)));
    row[THREAD_INDEX_X] = THREAD_INDEX_X;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    *out = (row + 32)[(int)step_];
}
