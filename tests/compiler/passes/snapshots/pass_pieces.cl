// __global__ void fill(State state, float *out)
typedef struct { uint words[301]; } fill_state;
typedef struct { uint words[8]; } fill_state_32;
typedef struct { uint words[5]; } fill_state_1184;
__kernel WORK_GROUP_SIZE void fill(
    POINTER(float, IF_DISTINCT(restrict), out),
    fill_state_32 state_32,
    fill_state_1184 state_1184,
    uint8 launch SLAB_PARAMETERS)
{
    OPEN_POINTER(float, out);
    *out = ((any_float *)&state_1184)[4] * (float)((any_int *)&state_32)[1];
}
