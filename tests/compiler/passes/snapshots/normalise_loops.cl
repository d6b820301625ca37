// __global__ void tangle(volatile int *x)
// Launch with the block as local size, and grid times block as global size.
__kernel WORK_ITEMS_MEET void tangle(__global int *x)
{
    DECLARE_EXCHANGE(0);
    int found;
    int alive = 1;
    int entry_2;
    int x_value = VOLATILE_WORD(uint, x);
    if (x_value == 0) {
        entry_2 = 1;
    } else {
        entry_2 = 0;
    }
    int entry = entry_2;
    for (;;) {
        team_barrier();
        bool reach_next = false;
        if (alive != 0) {
            bool reach_dispatch = false;
            if (entry == 1) {
                *(volatile __global uint *)(x + 1) = 1u;
                entry_2 = 0;
                reach_dispatch = true;
            } else {
                *(volatile __global uint *)(x + 2) = 2u;
                int x_value_2 = VOLATILE_WORD(uint, x + 3);
                if (x_value_2 == 0) {
                    alive = 0;
                    reach_next = true;
                } else {
                    entry_2 = 1;
                    reach_dispatch = true;
                }
            }
            if (reach_dispatch) {
                entry = entry_2;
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
