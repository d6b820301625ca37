#pragma OPENCL FP_CONTRACT OFF

#if defined(POCL_DEVICE_ADDRESS_BITS)
// PoCL 3 and 7 can lose a work-item's condition across a barrier once clang has reshaped the flow.
#define WORK_ITEMS_MEET __attribute__((optnone))
#else
#define WORK_ITEMS_MEET
#endif

#define BLOCK_SIZE_X ((uint)get_local_size(0))
#define BLOCK_SIZE_Y ((uint)get_local_size(1))
#define BLOCK_SIZE_Z ((uint)get_local_size(2))
#define MAX_THREADS 1024
#define THREAD_COUNT (BLOCK_SIZE_X * BLOCK_SIZE_Y * BLOCK_SIZE_Z)

#define THREAD_INDEX_X ((uint)get_local_id(0))
#define THREAD_INDEX_Y ((uint)get_local_id(1))
#define THREAD_INDEX_Z ((uint)get_local_id(2))
#define THREAD_RANK \
  (THREAD_INDEX_X + BLOCK_SIZE_X * (THREAD_INDEX_Y + BLOCK_SIZE_Y * THREAD_INDEX_Z))

#define WARPS ((THREAD_COUNT + 31) / 32)

#define team_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define team_local_barrier() barrier(CLK_LOCAL_MEM_FENCE)

// Threads pass values through rows of local memory, a word each. Two flags and a word for each warp
// come first. Only the lanes missing from the last warp need zeroing, unless a scheduler reads it.
#define EXCHANGE_ROW_SIZE ((MAX_THREADS + 31) / 32 * 32)
#define EXCHANGE_ROW(row) (exchange + 64 + (row) * EXCHANGE_ROW_SIZE)
#define DECLARE_EXCHANGE(rows) \
  __local uint exchange[64 + (rows) * EXCHANGE_ROW_SIZE] __attribute__((aligned(64))); \
  uint exchange_side = 0, exchange_round = 0, exchange_rows = rows; \
  if (THREAD_RANK == 0) exchange[0] = exchange[1] = 0; \
  for (uint at = THREAD_COUNT + THREAD_RANK; rows && at < WARPS * 32; at += THREAD_COUNT) \
    EXCHANGE_ROW(0)[at] = EXCHANGE_ROW(1)[at] = 0; \
  for (uint at = THREAD_RANK; rows > 2 && at < WARPS * 32; at += THREAD_COUNT) EXCHANGE_ROW(2)[at] = 0; \
  team_local_barrier()

#define BLOCK_INDEX_X ((uint)get_group_id(0))

#define GRID_SIZE_X ((uint)get_num_groups(0))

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

// A flag holds the last round in which it was raised, so it never needs clearing.
bool team_vote(__local uint *flags, uint round, uint is_raised) {
  if (is_raised) atomic_xchg(flags + round % 2, round);
  team_local_barrier();
  return flags[round % 2] == round;
}
#define team_any(is_raised) \
  (THREAD_COUNT == 1 ? (is_raised) != 0 : team_vote(exchange, ++exchange_round, is_raised))

// __global__ void reduce(const int *values, int *total, int n)
// Launch with the block as local size, and grid times block as global size.
__kernel WORK_ITEMS_MEET void reduce(__global const int *values, __global int *total, int n)
{
    DECLARE_EXCHANGE(2);
    __local int warp_sums[32] __attribute__((aligned(16)));
    int alive = 1;
    int i = BLOCK_INDEX_X * BLOCK_SIZE_X + THREAD_INDEX_X;
    int sum = 0;
    while (i < n) {
        sum += values[i];
        i += GRID_SIZE_X * BLOCK_SIZE_X;
    }
    int value = sum;
    int offset = 16;
    int offset_3;
    for (;;) {
        exchange_put(value);
        exchange_flip();
        offset_3 = (uint)offset >> 1;
        int received = exchange_get(source_lane_down(offset, 32));
        value += received;
        if (offset_3 == 0) {
            break;
        }
        offset = offset_3;
    }
    int lane = THREAD_INDEX_X & 31u;
    int warp = THREAD_INDEX_X >> 5;
    if (lane == 0) {
        warp_sums[warp] = value;
    }
    team_barrier();
    warp = THREAD_INDEX_X >> 5;
    lane = THREAD_INDEX_X & 31u;
    if (warp == 0) {
        int value_2;
        if (lane < BLOCK_SIZE_X >> 5) {
            value_2 = warp_sums[lane];
        } else {
            value_2 = 0;
        }
        value = value_2;
    } else {
        alive = 0;
    }
    int found = 0;
    found |= (int)(alive != 0);
    bool has_threads = team_any(found);
    if (!has_threads) {
        return;
    }
    int offset_2 = 16;
    for (;;) {
        if (alive != 0) {
            exchange_put(value);
        } else {
            exchange_put(0);
        }
        exchange_flip();
        offset_3 = (uint)offset_2 >> 1;
        if (alive != 0) {
            int received_2 = exchange_get(source_lane_down(offset_2, 32));
            value += received_2;
        }
        if (offset_3 == 0) {
            break;
        }
        offset_2 = offset_3;
    }
    lane = THREAD_INDEX_X & 31u;
    if (alive != 0) {
        if (lane == 0) {
            atomic_add(total, value);
        }
    }
    team_barrier();
}
