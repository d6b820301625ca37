__global__ void flip(float2 *point) { *point = {point->y + 1, point->x * 2}; }
