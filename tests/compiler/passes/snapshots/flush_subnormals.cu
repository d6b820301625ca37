// flags: -ftz=true
__global__ void halve(float *x) { *x *= 0.5f; }
