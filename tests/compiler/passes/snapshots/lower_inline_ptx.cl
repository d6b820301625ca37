// __global__ void field(unsigned int *data)
__kernel void field(__global uint *data)
{
    *data = (*data >> 4) & 255u;
}
