// __global__ void relay(int *data)
__kernel void relay(__global int *data)
{
    __global int *data_place = data + THREAD_INDEX_X;
    *data_place = 1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data_place[64] = data[(uint)(63 - (int)THREAD_INDEX_X)];
}
