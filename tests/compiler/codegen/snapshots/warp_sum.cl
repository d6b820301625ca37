#pragma OPENCL FP_CONTRACT OFF

#define THREAD_COUNT ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
#define WORKERS THREAD_COUNT
#define MAX_THREADS 1024

#define THREAD_RANK ((uint)(get_local_id(0) + get_local_size(0) * \
                            (get_local_id(1) + get_local_size(1) * get_local_id(2))))
#define WORKER THREAD_RANK

#define WARPS ((THREAD_COUNT + 31) / 32)

#define team_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define team_local_barrier() barrier(CLK_LOCAL_MEM_FENCE)

// Threads pass values through rows of local memory, a word each. Two flags and a word for each warp
// come first. Only the lanes missing from the last warp need zeroing, unless a scheduler reads it.
#define EXCHANGE_ROW_SIZE ((MAX_THREADS + 31) / 32 * 32)
#define EXCHANGE_TALLIES (exchange + 32)
#define EXCHANGE_ROW(row) (exchange + 64 + (row) * EXCHANGE_ROW_SIZE)
#define DECLARE_EXCHANGE(rows) \
  __local uint exchange[64 + (rows) * EXCHANGE_ROW_SIZE] __attribute__((aligned(64))); \
  uint exchange_side = 0, exchange_round = 0; \
  if (WORKER == 0) exchange[0] = exchange[1] = 0; \
  for (uint at = THREAD_COUNT + WORKER; rows && at < WARPS * 32; at += WORKERS) \
    EXCHANGE_ROW(0)[at] = EXCHANGE_ROW(1)[at] = 0; \
  for (uint at = WORKER; rows > 2 && at < WARPS * 32; at += WORKERS) EXCHANGE_ROW(2)[at] = 0; \
  team_local_barrier()

// Puts alternate between two rows, so that one barrier for each exchange is enough.
#define exchange_put(value) EXCHANGE_ROW(exchange_side)[THREAD_RANK] = (value)
#define exchange_flip() do { exchange_side ^= 1; team_local_barrier(); } while (0)
#define EXCHANGE_WARP(warp) (EXCHANGE_ROW(exchange_side ^ 1) + (warp) * 32)
#define exchange_get(lane) EXCHANGE_WARP(THREAD_RANK / 32)[lane]

#define LANE (THREAD_RANK % 32)

uint lane_for_down(uint lane, uint operand, uint width) {
  uint source = lane + operand % 32;
  return (source <= (lane | (width - 1)) ? source : lane) % 32;
}
#define source_lane_down(operand, width) lane_for_down(LANE, operand, width)

// __global__ void warp_sum(const int *in, int *out)
// Launch with the block as local size, and grid times block as global size.
__kernel void warp_sum(__global const int *in, __global int *out)
{
    DECLARE_EXCHANGE(2);
    int sum;
    int offset;
    sum = in[(uint)get_local_id(0)];
    offset = 16;
    for (;;) {
        uint v = offset;
        exchange_put((uint)sum);
        exchange_flip();
        int offset_2 = v >> 1;
        bool v_2 = offset_2 == 0;
        int v_3 = sum;
        int v_4 = exchange_get(source_lane_down(v, 32u));
        sum = v_4 + v_3;
        if (v_2) {
            break;
        }
        offset = offset_2;
    }
    uint threadIdx_x = (uint)get_local_id(0);
    int v_5 = sum;
    if ((threadIdx_x & 31u) == 0u) {
        out[threadIdx_x >> 5] = v_5;
    }
    team_barrier();
}
