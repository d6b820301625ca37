// __global__ void clear(Record *record)
__kernel void clear(__global uchar *record)
{
    __global uchar *value = record + 1;
    *value = 7;
    value[1] = (uchar)(7u >> 8);
    value[2] = (uchar)(7u >> 16);
    value[3] = (uchar)(7u >> 24);
}
