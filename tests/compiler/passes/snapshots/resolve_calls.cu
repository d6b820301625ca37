__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }
__device__ int (*operations[])(int) = {twice, square};
__global__ void apply(int *data, int which) { *data = operations[which](*data); }
