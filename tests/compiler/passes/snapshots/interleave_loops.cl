// __global__ void fill(int *data, int count)
__kernel __attribute__((reqd_work_group_size(COCLPY_WORKERS, 1, 1))) WORK_ITEMS_MEET void fill(
    POINTER(int, , data),
    int count,
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(int, data);
    DECLARE_EXCHANGE(0);
#if defined(COCLPY_ARGUMENT_1)
    count = COCLPY_ARGUMENT_1;
#endif
    int alive[SLOTS];
    int found;
    long turn;
    int found_2;
    EACH_THREAD_AT_ONCE {
        alive[SLOT] = 1;
    }
    EACH_THREAD_AT_ONCE {
        if ((int)THREAD_INDEX_X >= count) {
            alive[SLOT] = 0;
        }
    }
    found = 0;
    EACH_THREAD_AT_ONCE {
        found |= (int)(alive[SLOT] != 0);
    }
    bool has_threads = team_any(found);
    if (!has_threads) {
        return;
    }
    turn = 0L;
    for (;;) {
        long total = (ulong)turn + 1UL;
        uint product = (uint)turn * BLOCK_SIZE_X;
        EACH_THREAD_AT_ONCE {
        }
        team_barrier();
        EACH_THREAD_AT_ONCE {
            bool reach_next = false;
            int total_2 = THREAD_INDEX_X + product;
            if (alive[SLOT] != 0) {
                data[total_2] = total_2;
                int i = total_2 + BLOCK_SIZE_X;
                if (i >= count) {
                    alive[SLOT] = 0;
                    reach_next = true;
                }
            } else {
                reach_next = true;
            }
            if (reach_next) {
            }
        }
        found_2 = 0;
        EACH_THREAD_AT_ONCE {
            found_2 |= (int)(alive[SLOT] != 0);
        }
        bool has_threads_2 = team_any(found_2);
        if (!has_threads_2) {
            return;
        }
        turn = total;
    }
}
