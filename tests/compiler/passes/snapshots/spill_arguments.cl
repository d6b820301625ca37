// __global__ void look_up(Table table, int *out)
typedef struct { uint words[400]; } look_up_table;
__kernel WORK_GROUP_SIZE void look_up(
    POINTER(const any_long, restrict, parameters),
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(const any_long, parameters);
    __global any_int *place = (__global any_int *)global_pointer((ulong)parameters[200]);
    *place = *(__global const any_uint *)(__global const any_long *)((__global const uchar *)parameters + (long)*place * 4);
}
