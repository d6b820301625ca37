// __global__ void either(int *data, bool is_near)
// Launch with the block as local size, and grid times block as global size.
// It follows stored pointers, which must point to shared virtual memory.
__kernel void either(__global int *data, uchar is_near)
{
    __local int near[32] __attribute__((aligned(16)));
    ulong total = ((bool)is_near ? 0x7ff1000001000000UL : ((ulong)(data))) + (ulong)THREAD_INDEX_X * 4UL;
    if (total >> 48 == 32753UL) {
        *(__local int *)((__local uchar *)near + (int)(total & 0xffffffUL)) = 1;
    } else {
        *(__global int *)((__global uchar *)(total)) = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[32] = *near;
}
