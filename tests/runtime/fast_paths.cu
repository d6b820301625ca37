// Each scenario leaves a fast path at a moment when it could go wrong, and checks every value.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

constexpr int kCount = 800'000, kBlocks = kCount / 250;

__global__ void add(int* values, int amount) { values[blockIdx.x * 250 + threadIdx.x] += amount; }
__global__ void add_through(int** table, int amount) { table[0][blockIdx.x * 250 + threadIdx.x] += amount; }
__global__ void add_at(int* moved, int first, int amount) { moved[first + blockIdx.x * 250 + threadIdx.x] += amount; }

template <class T = int>
T* managed(size_t count = kCount) {
  T* values;
  assert(!cudaMallocManaged(&values, count * sizeof(T)));
  memset(values, 0, count * sizeof(T));
  return values;
}

bool all_are(const int* values, int wanted) {
  return std::all_of(values, values + kCount, [=](int value) { return value == wanted; });
}

// Whether this process has no mapping for the page, as when a mirror holds it.
bool is_hidden(const void* address) {
  unsigned long long entry = 0;
  const int map = open("/proc/self/pagemap", O_RDONLY);
  assert(pread(map, &entry, 8, size_t(address) / getpagesize() * 8) == 8);
  close(map);
  return !(entry >> 63);
}

void system_calls() {
  int *values = managed(), file = fileno(tmpfile());
  add<<<kBlocks, 250>>>(values, 3);
  cudaDeviceSynchronize();
  printf("%s\n", is_hidden(values) ? "on the device" : "in place");
  assert(write(file, values, kCount * 4) == kCount * 4);
  add<<<kBlocks, 250>>>(values, 4);
  cudaDeviceSynchronize();
  assert(pread(file, values, kCount * 4, 0) == kCount * 4);
  add<<<kBlocks, 250>>>(values, 5);
  cudaDeviceSynchronize();
  assert(all_are(values, 8));
}

void random_uses() {
  int *values = managed(), *neighbour = managed(), **table = managed<int*>(1), *plain;
  cudaMalloc(&plain, kCount * 4);
  table[0] = values;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  std::mt19937 random(1);
  for (int step = 0, wanted = 0; step < 150; ++step, ++wanted) {
    switch (random() % 9) {
      case 0: add_through<<<kBlocks, 250, 0, stream>>>(table, 1); break;
      case 1: add_at<<<kBlocks, 250, 0, stream>>>(values - 9000, 9000, 1); break;
      case 2: cudaMemsetAsync(values, 0, kCount * 4, stream), wanted = -1; break;
      case 3:
        cudaMemcpyAsync(plain, values, kCount * 4, cudaMemcpyDefault, stream);
        add<<<kBlocks, 250, 0, stream>>>(plain, 1);
        cudaMemcpyAsync(values, plain, kCount * 4, cudaMemcpyDefault, stream);
        break;
      case 4:
        cudaLaunchHostFunc(stream, [](void* it) { std::for_each_n((int*)it, kCount, [](int& value) { ++value; }); }, values);
        break;
      case 5:
        cudaStreamSynchronize(stream);
        assert(values[random() % kCount] == wanted);
        [[fallthrough]];
      default: add<<<kBlocks, 250, 0, stream>>>(values, 1), add<<<kBlocks, 250, 0, stream>>>(neighbour, 0);
    }
    if (step % 15 == 14) assert(!cudaStreamSynchronize(stream) && all_are(values, wanted + 1));
  }
  assert(all_are(neighbour, 0) && !cudaFree(values) && !cudaDeviceReset());
}

void writes_beside_kernels() {
  int* values = managed(2 * kCount);
  std::atomic<bool> is_over{false};
  int rounds = 0;
  std::thread writer([&] {
    for (; !is_over; ++rounds)
      for (int i = 0; i < kCount; ++i) ++((volatile int*)values)[kCount + i];
  });
  for (int i = 0; i < 40; ++i) add<<<kBlocks, 250>>>(values, 1);
  cudaDeviceSynchronize();
  is_over = true;
  writer.join();
  assert(all_are(values, 40) && all_are(values + kCount, rounds));
}

// One thread watches for the whole block, and the host fills the array before it gives the signal.
__global__ void add_on_signal(int* values, volatile int* signal) {
  __shared__ int seen;
  do {
    __syncthreads();
    if (threadIdx.x == 0) seen = *signal;
    __syncthreads();
  } while (!seen);
  values[threadIdx.x] += seen;
}

void signalled_kernel() {
  int *values = managed(), *signal = managed(1);
  add<<<kBlocks, 250>>>(values, 1);
  cudaDeviceSynchronize();
  add_on_signal<<<1, 32>>>(values, signal);
  values[0] = 10;
  __atomic_store_n(signal, 5, __ATOMIC_SEQ_CST);
  cudaDeviceSynchronize();
  assert(values[0] == 15 && values[31] == 6 && values[32] == 1);
}

__constant__ int steps[5] = {1, 2, 3, 4, 5};
__global__ void add_steps(int* values, int last) { values[blockIdx.x * 250 + threadIdx.x] += steps[0] + steps[last]; }

void changing_tables(const char* way) {
  int *values, *address, sum = 0, ten = 10;
  cudaMalloc(&values, kCount * 4);
  cudaMemset(values, 0, kCount * 4);
  const auto run = [&](int each) {
    for (int i = 0; i < 6; ++i, sum += each) add_steps<<<kBlocks, 250>>>(values, 4);
  };
  run(6);
  cudaMemcpyToSymbol(steps, &ten, 4, 4);
  cudaMemcpyToSymbol(steps, &ten, 0);
  if (!strcmp(way, "host")) cudaMemcpyToSymbol(steps, &ten, 4);
  if (!strcmp(way, "kernel")) cudaGetSymbolAddress((void**)&address, steps), add<<<1, 1>>>(address, 9);
  if (!strcmp(way, "device")) {
    cudaMalloc(&address, 4), cudaMemcpy(address, &ten, 4, cudaMemcpyDefault);
    cudaMemcpyToSymbol(steps, address, 4, 0, cudaMemcpyDeviceToDevice);
  }
  run(15);
  std::vector<int> result(kCount);
  cudaMemcpy(result.data(), values, kCount * 4, cudaMemcpyDefault);
  assert(all_are(result.data(), sum));
}

struct Pair {
  cudaTextureObject_t plane, volume;
};
__global__ void fetch(Pair both, float* sum) {
  const float2 near = tex3D<float2>(both.volume, 1.5f, 0.5f, 7);
  *sum = tex2D<float>(both.plane, 2.5f, 1.5f) + near.x + near.y;
}
__global__ void paint(cudaSurfaceObject_t plane) { surf2Dwrite(1000.0f, plane, 8, 1); }

void changing_arrays() {
  cudaResourceDesc plane = {cudaResourceTypeArray}, volume = plane;
  const auto single = cudaCreateChannelDesc<float>(), twin = cudaCreateChannelDesc<float2>();
  cudaMallocArray(&plane.res.array.array, &single, 4, 2, cudaArraySurfaceLoadStore);
  cudaMalloc3DArray(&volume.res.array.array, &twin, {2, 2, 2});
  float cells[16], *sum = managed<float>(1);
  for (int i = 0; i < 16; ++i) cells[i] = i;
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {cells, 16, 2, 2}, copy.dstArray = volume.res.array.array, copy.extent = {2, 2, 2};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaMemcpy2DToArray(plane.res.array.array, 0, 0, cells, 16, 16, 2, cudaMemcpyHostToDevice);
  const cudaTextureDesc sampling = {};
  Pair both;
  cudaCreateTextureObject(&both.plane, &plane, &sampling, nullptr);
  cudaCreateTextureObject(&both.volume, &volume, &sampling, nullptr);
  const auto fetched = [&] { return fetch<<<1, 1>>>(both, sum), cudaDeviceSynchronize(), *sum; };
  assert(fetched() == 6 + 21);
  cudaMemcpy2DToArray(plane.res.array.array, 8, 1, cells + 15, 4, 4, 1, cudaMemcpyHostToDevice);
  assert(fetched() == 15 + 21);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &plane);
  paint<<<1, 1>>>(surface);
  assert(fetched() == 1000 + 21);
}

int main(int, char** words) {
  const std::string_view name = words[1];
  if (name == "system_calls") system_calls();
  if (name == "random_uses") random_uses();
  if (name == "writes_beside_kernels") writes_beside_kernels();
  if (name == "signalled_kernel") signalled_kernel();
  if (name == "changing_tables") changing_tables(words[2]);
  if (name == "changing_arrays") changing_arrays();
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
