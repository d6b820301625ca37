// Ways for threads to meet that are easy to get wrong. Each case checks itself against the host.
#include <cstdio>
#include <vector>

constexpr unsigned kAll = 0xffffffffu;

template <class Expected> void check(const char* name, int* device, int n, Expected expected) {
  std::vector<int> found(n);
  cudaError_t error = cudaMemcpy(found.data(), device, n * sizeof(int), cudaMemcpyDeviceToHost);
  int wrong = error || cudaGetLastError();
  for (int i = 0; i < n; i++) wrong += found[i] != expected(i);
  printf("%s %s\n", name, wrong ? "WRONG" : "ok");
  cudaMemset(device, 0, 8192 * sizeof(int));
}

__global__ void across_arms(int* out) {
  int t = threadIdx.x, got;
  if (t & 1) got = 1000 + __shfl_xor_sync(kAll, t * 3, 1);
  else got = __shfl_xor_sync(kAll, t * 5, 1) * 2;
  out[t] = got;
}

__global__ void across_ifs(int* out, int low, int high) {
  int t = threadIdx.x, lane = t % 32, got = 0;
  if (lane < low) got += __shfl_xor_sync(kAll, t, 16);
  out[t + 64] = got;
  if (lane >= high) got += __shfl_xor_sync(kAll, -t, 16);
  out[t] = got;
}

__global__ void across_iterations(int* out, int n) {
  int t = threadIdx.x, sum = 0;
  for (int i = 0; i < n; i++)
    if (i % 2 == t % 2) sum += __popc(__ballot_sync(kAll, t % 4 == 0));
  out[t] = sum;
}

__global__ void lock_in_a_loop(int* out, int rounds) {
  __shared__ int lock, count;
  if (threadIdx.x == 0) lock = count = 0;
  __syncthreads();
  for (int round = 0; round < rounds; round++) {
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence_block();
    *(volatile int*)&count += 1;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  __syncthreads();
  out[threadIdx.x] = count;
}

__global__ void global_lock(int* out) {
  for (bool done = false; !done;) {
    if (atomicCAS(out + 1, 0, 1) == 0) {
      __threadfence();
      *(volatile int*)out += 2;
      __threadfence();
      atomicExch(out + 1, 0);
      done = true;
    }
  }
}

// Each warp waits for the one after it, the opposite of the order in which loops run them. The same
// between lanes hangs under nvcc.
__global__ void relay(int* out) {
  __shared__ volatile int baton[9];
  int warp = threadIdx.x / 32;
  baton[warp] = 0;
  baton[8] = 1;
  __syncthreads();
  while (baton[warp + 1] == 0) {}
  baton[warp] = baton[warp + 1] + 1;
  __syncthreads();
  out[threadIdx.x] = baton[warp];
}

__global__ void barriers_by_warp(int* out) {
  __shared__ int passed[96];
  int t = threadIdx.x, warp = t / 32, sum = 0;
  for (int round = 0; round <= warp; round++) {
    passed[t] = t + round;
    sum += __syncthreads_count(t % 2);
    sum += passed[95];
    __syncthreads();
  }
  out[t] = sum;
}

__global__ void barrier_then_return(int* out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t >= 32) {
    __syncthreads();
    out[t] = tile[t - 32];
    return;
  }
  tile[t] = t * 2;
  __syncthreads();
  out[t] = -t;
}

// Loops whose turns a CPU interleaves: a grid stride before a barrier, and columns inside an `if`.
__global__ void striding(int* out, int n) {
  int* data = out + 1024;
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = i;
  __syncthreads();
  int sum = 0, i = threadIdx.x;
  if (threadIdx.x % 3)
    for (; i < n; i += blockDim.x)
      for (int k = 0; k < n / 500; k++) sum += data[(n / 500 - k) * (n / 10) + i % 7] + i;
  __syncthreads();
  out[threadIdx.x] = sum + i;
}

__global__ void large_local_arrays(int* out, int step) {
  int mine[700];
  for (int i = 0; i < 700; i++) mine[i * step % 700] = i + threadIdx.x;
  __syncthreads();
  out[blockIdx.y * 1024 + threadIdx.x] = mine[step * (threadIdx.x % 9) % 700] + blockIdx.y;
}

__global__ void swap_in_a_loop(int* out, int rounds) {
  int a = threadIdx.x, b = 100, last = 0;
  for (int round = 0; round < rounds; round++) {
    last = a;
    int next = __shfl_xor_sync(kAll, b, 1) + a;
    __syncthreads();
    a = b;
    b = next;
  }
  out[threadIdx.x] = a + 3 * b + 7 * last;
}

// No thread is left to read the row, which does not exist.
__global__ void all_returned(int* out, const int* missing, int n) {
  __shared__ int tile[64];
  if (threadIdx.x >= n) return;
  for (int i = 0; i < missing[blockIdx.x]; i++) {
    tile[threadIdx.x] = i;
    __syncthreads();
    out[threadIdx.x] += tile[63 - threadIdx.x];
    __syncthreads();
  }
}

__global__ void whole_shared_memory(int* out) {
  __shared__ int first[6144];
  extern __shared__ int second[];
  int t = threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z;
  for (int i = t; i < 6144; i += 900) first[i] = i, second[i] = 2 * i;
  __syncthreads();
  out[blockIdx.x * 900 + t] = first[6143 - t] + second[6143 - 2 * t] + __shfl_xor_sync(kAll, t, 1);
}

int main() {
  int* out;
  cudaMalloc(&out, 8192 * sizeof(int));
  cudaMemset(out, 0, 8192 * sizeof(int));
  across_arms<<<1, 64>>>(out);
  check("across arms", out, 64, [](int t) { return t & 1 ? 1000 + (t - 1) * 5 : (t + 1) * 6; });
  across_ifs<<<1, 64>>>(out, 16, 16);
  check("across ifs", out, 64, [](int t) { return t % 32 < 16 ? -(t + 16) : t - 16; });
  across_iterations<<<1, 64>>>(out, 4);
  check("across iterations", out, 64, [](int) { return 16; });
  lock_in_a_loop<<<1, 40>>>(out, 3);
  check("lock in a loop", out, 40, [](int) { return 120; });
  global_lock<<<3, 50>>>(out);
  check("global lock", out, 2, [](int i) { return i ? 0 : 300; });
  relay<<<1, 256>>>(out);
  check("relay", out, 256, [](int t) { return 9 - t / 32; });
  barriers_by_warp<<<1, 96>>>(out);
  check("barriers by warp", out, 96, [](int t) {
    int sum = 0;
    for (int round = 0; round <= t / 32; round++) sum += 16 * (3 - round) + 95 + round;
    return sum;
  });
  barrier_then_return<<<1, 64>>>(out);
  check("barrier then return", out, 64, [](int t) { return t < 32 ? -t : (t - 32) * 2; });
  striding<<<1, 96>>>(out, 1000);
  check("striding", out, 96, [](int t) {
    int sum = 0, i = t;
    for (; t % 3 && i < 1000; i += 96) sum += 300 + 2 * (i % 7 + i);
    return sum + i;
  });
  large_local_arrays<<<dim3(1, 3), 1024>>>(out, 3);
  check("large local arrays", out, 3072, [](int i) { return i % 1024 % 9 + i % 1024 + i / 1024; });
  swap_in_a_loop<<<1, 64>>>(out, 5);
  check("swap in a loop", out, 64, [](int t) {
    int a[2] = {t, t ^ 1}, b[2] = {100, 100}, last = 0;
    for (int round = 0; round < 5; round++) {
      int next[2] = {b[1] + a[0], b[0] + a[1]};
      last = a[0];
      for (int i = 0; i < 2; i++) a[i] = b[i], b[i] = next[i];
    }
    return a[0] + 3 * b[0] + 7 * last;
  });
  all_returned<<<2, 64>>>(out, nullptr, 0);
  check("all returned", out, 64, [](int) { return 0; });
  whole_shared_memory<<<3, dim3(10, 10, 9), 6144 * sizeof(int)>>>(out);
  check("whole shared memory", out, 2700, [](int i) {
    int t = i % 900;
    return 6143 - t + 2 * (6143 - 2 * t) + (t ^ 1);
  });
}
