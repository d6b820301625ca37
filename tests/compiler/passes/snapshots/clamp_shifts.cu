__global__ void shift(unsigned *x, int count) { *x <<= count; }
