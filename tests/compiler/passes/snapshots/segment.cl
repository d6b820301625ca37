// __global__ void neighbour(int *data)
__kernel __attribute__((reqd_work_group_size(COCLPY_WORKERS, 1, 1))) WORK_ITEMS_MEET void neighbour(
    POINTER(int, , data),
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(int, data);
    DECLARE_EXCHANGE(2);
    EACH_THREAD_AT_ONCE {
        exchange_put(data[THREAD_INDEX_X]);
    }
    exchange_flip();
    exchange_permute_down(1, 32);
    EACH_THREAD_AT_ONCE {
        int received = exchange_permuted_down(1, 32);
        data[THREAD_INDEX_X] += received;
    }
    team_barrier();
}
