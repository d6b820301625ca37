// __global__ void count()
// Launch with the block as local size, and grid times block as global size.
// Argument 0: total, a buffer of 4 bytes, zeroed.
__kernel void count(__global int *total)
{
    atomic_add(total, 1);
}
