// __global__ void fill(Scale scale, float *out)
// Launch with the block as local size, and grid times block as global size.
// Argument 0: the 16 bytes of the CUDA struct.
// It follows stored pointers, which must point to shared virtual memory.
typedef struct { ulong words[2]; } fill_scale;
__kernel void fill(fill_scale scale, __global float *out)
{
    __global const float *place = (__global const float *)((__global uchar *)((ulong)*(any_long *)&scale));
    any_long *value = (any_long *)&scale + 1;
    float merged;
    if (place == 0) {
        merged = *(any_float *)value;
    } else {
        merged = *place;
    }
    *out = merged;
}
