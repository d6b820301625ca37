// Kernels that launch kernels: coclpy run samples/nested_launch.cu -rdc=true
#include <cstdio>

__managed__ int leaves;

__global__ void branch(int depth) {
  if (depth == 0) atomicAdd(&leaves, 1);
  else branch<<<1, 2>>>(depth - 1);
}

int main() {
  branch<<<1, 2>>>(3);
  puts(!cudaDeviceSynchronize() && leaves == 16 ? "PASSED" : "FAILED");
}
