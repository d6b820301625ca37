// __global__ void tally(int *data)
__kernel __attribute__((reqd_work_group_size(COCLPY_WORKERS, 1, 1))) WORK_ITEMS_MEET void tally(
    POINTER(int, , data),
    POINTER(const uchar, , scratch),
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(const uchar, scratch);
    OPEN_POINTER(int, data);
    int kept[SLOTS];
    int data_value = *data;
    __global int *counts;
    EACH_THREAD {
        counts = (__global int *)thread_scratch(1600, 0);
        counts[data_value] = 1;
        counts[data[1]] = 2;
    }
    team_barrier();
    int data_value_2 = data[2];
    EACH_THREAD_AT_ONCE {
        counts = (__global int *)thread_scratch(1600, 0);
        kept[SLOT] = counts[data_value_2];
    }
    team_barrier();
    EACH_THREAD_AT_ONCE {
        data[THREAD_INDEX_X] = kept[SLOT];
    }
    team_barrier();
}
