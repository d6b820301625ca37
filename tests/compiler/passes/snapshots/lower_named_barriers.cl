// __global__ void halves(int *out)
// Launch with the block as local size, and grid times block as global size.
__kernel WORK_ITEMS_MEET void halves(__global int *out)
{
    DECLARE_EXCHANGE(2);
    __local uchar barriers[708] __attribute__((aligned(4)));
    __local int cells[128] __attribute__((aligned(16)));
    int found;
    int alive = 1;
    if (THREAD_RANK == 0u) {
        cuda_named_barrier_clear(barriers, 177);
    }
    team_barrier();
    cells[THREAD_INDEX_X] = THREAD_INDEX_X;
    int result = cuda_named_barrier_result(barriers, THREAD_RANK >> 5);
    int kept = result;
    cuda_fence_block();
    exchange_put(1);
    exchange_flip();
    exchange_tally();
    int lanes = exchange_ballot();
    int bits = lanes & -1;
    uint bits_2 = THREAD_RANK & 31u;
    int kept_2 = (int)((bits & (0xffffffffu << bits_2)) != bits);
    for (;;) {
        bool reach_next = false;
        int bits_3 = ((int)(THREAD_INDEX_X >> 6) + 1) & 15;
        int result_2 = THREAD_RANK;
        if (alive != 0) {
            uint result_3 = cuda_named_barrier_step(barriers, kept_2, bits_3, 64, result_2, 0, 1, kept);
            kept_2 = result_3;
            if (result_3 >= 2u) {
                out[THREAD_INDEX_X] = cells[THREAD_INDEX_X ^ 63u];
                alive = 0;
                reach_next = true;
            }
        } else {
            reach_next = true;
        }
        if (reach_next) {
        }
        found = 0;
        found |= (int)(alive != 0);
        bool has_threads = team_any(found);
        if (!has_threads) {
            return;
        }
        team_barrier();
    }
}
