__global__ void greet(int count) { printf("%d threads\n", count); }
