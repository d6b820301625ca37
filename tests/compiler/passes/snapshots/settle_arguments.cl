// __global__ void count(unsigned long long *total)
__kernel WORK_GROUP_SIZE void count(
    POINTER(ulong, , total),
    POINTER(const uchar, , locks),
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(const uchar, locks);
    OPEN_POINTER(ulong, total);
    cuda_atomic_add_u64_global(total, 1UL AND_LOCKS);
}
