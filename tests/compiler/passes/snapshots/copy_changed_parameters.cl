// __global__ void bump(Table table, int at, int *out)
// Launch with the block as local size, and grid times block as global size.
// Argument 0: the 16 bytes of the CUDA struct.
typedef struct { uint words[4]; } bump_table;
__kernel void bump(bump_table table, int at, __global int *out)
{
    int table_copy[4] __attribute__((aligned(16)));
    int table_value = ((any_int *)&table)[1];
    int table_value_2 = ((any_int *)&table)[2];
    int table_value_3 = ((any_int *)&table)[3];
    *table_copy = *(any_int *)&table;
    table_copy[1] = table_value;
    table_copy[2] = table_value_2;
    table_copy[3] = table_value_3;
    table_copy[at] += 1;
    *out = *table_copy;
}
