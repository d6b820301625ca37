// __global__ void add(__int128 *sum, const __int128 *term)
__kernel void add(__global ulong2 *sum, __global const ulong2 *term)
{
    ulong2 term_value = *term;
    ulong2 sum_value = *sum;
    ulong total = sum_value.x + term_value.x;
    *sum = (ulong2)(total, sum_value.y + term_value.y + (ulong)(total < sum_value.x));
}
