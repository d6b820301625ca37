// Lanes that count on lockstep, and threads that wait for each other, without saying so.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void offset_from_argument(int* data, int step) {
  __shared__ int ring[32];
  ring[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = ring[(threadIdx.x + step) % 32];
}

__global__ void index_from_data(int* data, int) {
  __shared__ int table[32];
  table[threadIdx.x] = 3 * threadIdx.x;
  data[threadIdx.x] = table[31 - data[threadIdx.x]];
}

__global__ void read_before_overwritten(int* data, int step) {
  __shared__ int row[64];
  row[threadIdx.x] = row[threadIdx.x + 32] = data[threadIdx.x];
  __syncthreads();
  const int before = row[threadIdx.x + 32 - step];
  row[threadIdx.x + 32] = -1;
  data[threadIdx.x] = before;
}

__global__ void later_store_wins(int* data, int step) {
  __shared__ int row[32];
  row[threadIdx.x] = -1;
  row[(threadIdx.x + step) % 32] = threadIdx.x;
  __syncthreads();
  data[threadIdx.x] = row[threadIdx.x];
}

__global__ void volatile_scan(int* data, int) {
  volatile int* sums = data;
  for (int distance = 1; distance < 32; distance *= 2)
    if (threadIdx.x >= distance) sums[threadIdx.x] += sums[threadIdx.x - distance];
}

// In each of these, the first warp waits for the second.
__global__ void shared_flag(int* data, int value) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 32) flag = value;
  if (threadIdx.x >= 32) return;
  while (!flag) {}
  data[threadIdx.x] = flag;
}

__global__ void fenced_global_flag(int* data, int value) {
  if (threadIdx.x == 32) data[32] = -value;
  if (threadIdx.x >= 32) return;
  while (data[32] > 0) __threadfence();
  data[threadIdx.x] = -data[32];
}

__global__ void swapped_flag(int* data, int value) {
  if (threadIdx.x == 32) atomicExch(data + 32, value);
  if (threadIdx.x >= 32) return;
  while (atomicCAS(data + 32, value, value) != value) {}
  data[threadIdx.x] = value;
}

__global__ void borrowed_count(int* data, int value) {
  if (threadIdx.x == 32) atomicAdd(data + 32, 1000);
  if (threadIdx.x >= 32) return;
  while (atomicSub(data + 32, 1) < 100) atomicAdd(data + 32, 1);
  data[threadIdx.x] = value;
}

template <class Expected>
void check(const char* name, void (*kernel)(int*, int), int threads, Expected expected) {
  std::vector<int> host(33);
  std::iota(host.begin(), host.end(), 0);
  int* data;
  cudaMalloc(&data, 33 * sizeof(int));
  cudaMemcpy(data, host.data(), 33 * sizeof(int), cudaMemcpyHostToDevice);
  kernel<<<1, threads>>>(data, 5);
  cudaMemcpy(host.data(), data, 33 * sizeof(int), cudaMemcpyDeviceToHost);
  for (int lane = 0; lane < 32; ++lane)
    if (host[lane] != expected(lane)) printf("%s: lane %d has %d\n", name, lane, host[lane]);
}
#define CHECK(kernel, threads, ...) \
  check(#kernel, kernel, threads, [](int lane) { return __VA_ARGS__; })

int main() {
  CHECK(offset_from_argument, 32, (lane + 5) % 32);
  CHECK(index_from_data, 32, 3 * (31 - lane));
  CHECK(read_before_overwritten, 32, (lane + 27) % 32);
  CHECK(later_store_wins, 32, (lane + 27) % 32);
  CHECK(volatile_scan, 32, lane * (lane + 1) / 2);
  CHECK(shared_flag, 64, 5);
  CHECK(fenced_global_flag, 64, 5);
  CHECK(swapped_flag, 64, 5);
  CHECK(borrowed_count, 64, 5);
  puts("done");
}
