// __global__ void stage(const int4 *in, short *out)
__kernel void stage(__global const uint4 *in, __global ushort *out)
{
    __local int tile[128] __attribute__((aligned(16)));
    uint4 in_value = in[THREAD_INDEX_X];
    *(__local uint4 *)(__local int *)((__local uchar *)tile + (long)((int)THREAD_INDEX_X * 8) * 2) = (uint4)(in_value.x, in_value.y, in_value.z, in_value.w);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[THREAD_INDEX_X] = *(__local ushort *)(__local int *)((__local uchar *)tile + (long)THREAD_INDEX_X * 2);
}
