__global__ void blend(float *x, float a, float b) { *x = a * *x + b; }
