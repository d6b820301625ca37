// __global__ void flip(float2 *point)
__kernel void flip(__global float2 *point)
{
    float2 point_value = *point;
    *point = (float2)(point_value.y + 1.0f, point_value.x * 2.0f);
}
