// Release 0.1.0 made the objects beside this file, on x86-64. They are never made again:
//   coclpy-nvcc -c library.cu -o whole.o; coclpy-nvcc -dc library.cu -o relocatable.o
__device__ int offset = 40;

__global__ void add(int *out, int value) { *out = value + offset; }

int add_on_device(int value) {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int *out, result = 0;
  cudaMalloc(&out, sizeof *out);
  add<<<1, properties.warpSize / 32>>>(out, value);
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(out);
  return result;
}
