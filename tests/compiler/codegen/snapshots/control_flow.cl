#pragma OPENCL FP_CONTRACT OFF

// __global__ void find(const int *rows, int width, int height, int wanted, int *place)
__kernel void find(__global const int *rows, int width, int height, int wanted, __global int *place)
{
    long v_6;
    if (height > 0) {
        bool v = width > 0;
        int threadIdx_x = (uint)get_local_id(0);
        int v_2 = (uint)wanted + threadIdx_x;
        long v_3 = (long)threadIdx_x;
        int y = 0;
        do {
            if (v) {
                int v_4 = y * width;
                int x = 0;
                do {
                    int v_5 = x + v_4;
                    if (rows[v_5] == v_2) {
                        place[v_3] = v_5;
                        return;
                    }
                    x = x + 1;
                } while (x != width);
            }
            y = y + 1;
        } while (y != height);
        v_6 = v_3;
    } else {
        v_6 = (long)(uint)get_local_id(0);
    }
    place[v_6] = -1;
}

// __global__ void reverse(float *data)
__kernel void reverse(__global float *data)
{
    __local float tile[64] __attribute__((aligned(16)));
    __constant float weights[] = {
        0.5f, 0.25f, 0.125f, 2.0f
    };
    int threadIdx_x = (uint)get_local_id(0);
    tile[threadIdx_x] = data[threadIdx_x];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[threadIdx_x] = tile[63 - threadIdx_x] * weights[threadIdx_x & 3];
}
