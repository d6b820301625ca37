// __global__ void swap(int *data)
__kernel __attribute__((reqd_work_group_size(COCLPY_WORKERS, 1, 1))) __attribute__((intel_reqd_sub_group_size(32))) void swap(
    POINTER(int, , data),
    POINTER(const uchar, , scratch),
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(const uchar, scratch);
    OPEN_POINTER(int, data);
    SHARED_ARRAY(int, row, 32, 16, 0);
    row[THREAD_INDEX_X] = data[THREAD_INDEX_X];
    native_lockstep();
    data[THREAD_INDEX_X] = row[THREAD_INDEX_X ^ 1u];
}
