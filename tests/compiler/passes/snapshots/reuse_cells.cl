// __global__ void relay(int *data)
__kernel __attribute__((reqd_work_group_size(COCLPY_WORKERS, 1, 1))) WORK_ITEMS_MEET void relay(
    POINTER(int, , data),
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(int, data);
    int kept[SLOTS];
    EACH_THREAD_AT_ONCE {
        kept[SLOT] = data[THREAD_INDEX_X];
    }
    team_barrier();
    EACH_THREAD_AT_ONCE {
        data[(uint)(63 - (int)THREAD_INDEX_X)] = kept[SLOT];
    }
    team_barrier();
    EACH_THREAD_AT_ONCE {
        kept[SLOT] = data[THREAD_INDEX_X];
    }
    team_barrier();
    EACH_THREAD_AT_ONCE {
        data[THREAD_INDEX_X ^ 1u] = kept[SLOT];
    }
    team_barrier();
}
