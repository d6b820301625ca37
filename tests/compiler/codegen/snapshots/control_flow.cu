extern "C" __global__ void find(const int* rows, int width, int height, int wanted, int* place) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      if (rows[y * width + x] == wanted + threadIdx.x) {
        place[threadIdx.x] = y * width + x;
        return;
      }
  place[threadIdx.x] = -1;
}

extern "C" __global__ void reverse(float* data) {
  __shared__ float tile[64];
  const float weights[] = {0.5f, 0.25f, 0.125f, 2.0f};
  int t = threadIdx.x;
  tile[t] = data[t];
  __syncthreads();
  data[t] = tile[63 - t] * weights[t % 4];
}
