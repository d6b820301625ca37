__global__ void pick(unsigned *out, int axis) { *out = (&threadIdx.x)[axis]; }
