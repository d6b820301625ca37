// __global__ void scale(float *x, int n)
__kernel void scale(__global float *x, int n)
{
    int i = THREAD_INDEX_X;
    while (i < n) {
        x[i] *= 2.0f;
        i += BLOCK_SIZE_X;
    }
}
