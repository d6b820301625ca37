#pragma OPENCL FP_CONTRACT OFF

#define THREAD_INDEX_X ((uint)get_local_id(0))

// __global__ void find(const int *rows, int width, int height, int wanted, int *place)
__kernel void find(__global const int *rows, int width, int height, int wanted, __global int *place)
{
    long index;
    if (height > 0) {
        index = (long)THREAD_INDEX_X;
        int y = 0;
        do {
            if (width > 0) {
                int x = 0;
                do {
                    int x_total = x + y * width;
                    if (rows[x_total] == wanted + THREAD_INDEX_X) {
                        place[index] = x_total;
                        return;
                    }
                    x += 1;
                } while (x != width);
            }
            y += 1;
        } while (y != height);
    } else {
        index = (long)THREAD_INDEX_X;
    }
    place[index] = -1;
}

// __global__ void reverse(float *data)
__kernel void reverse(__global float *data)
{
    __local float tile[64] __attribute__((aligned(16)));
    __constant float weights[] = {
        0.5f, 0.25f, 0.125f, 2.0f
    };
    tile[THREAD_INDEX_X] = data[THREAD_INDEX_X];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[THREAD_INDEX_X] = tile[63 - (int)THREAD_INDEX_X] * weights[THREAD_INDEX_X & 3u];
}
