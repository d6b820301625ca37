#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <random>
#include <thread>

#include "scenario.h"

__managed__ int counters[kCount] = {7};

SCENARIO(allocations_never_overlap) {
  size_t before, after, total;
  OK(cudaMemGetInfo(&before, &total));
  std::mt19937 random(1);
  std::map<char*, size_t> live;
  for (int round = 0; round < 600; ++round) {
    const size_t size = 1 + random() % (round % 50 ? 5000 : 3000000);
    char* block;
    OK(cudaMalloc(&block, size));
    EXPECT(size_t(block) % 256 == 0);
    const auto next = live.lower_bound(block);
    EXPECT(next == live.end() || block + size <= next->first);
    EXPECT(next == live.begin() || std::prev(next)->first + std::prev(next)->second <= block);
    live[block] = size;
    if (random() % 3) continue;
    const auto victim = std::next(live.begin(), random() % live.size());
    OK(cudaFree(victim->first));
    live.erase(victim);
  }
  for (const auto& block : live) OK(cudaFree(block.first));
  OK(cudaMemGetInfo(&after, &total));
  EXPECT(after == before);
}

SCENARIO(bad_pointers_harm_nothing) {
  int *data = device_zeros(), *freed = device_zeros(), host[2 * kCount] = {5};
  OK(cudaFree(freed));
  RETURNS(cudaErrorInvalidValue, cudaMemcpy(data, host, kBytes + 1, cudaMemcpyHostToDevice));
  RETURNS(cudaErrorInvalidValue, cudaMemcpy(host, data + 1, kBytes, cudaMemcpyDeviceToHost));
  RETURNS(cudaErrorInvalidValue, cudaMemcpy(data, host, SIZE_MAX, cudaMemcpyHostToDevice));
  RETURNS(cudaErrorInvalidValue, cudaMemcpy(data, nullptr, 4, cudaMemcpyHostToDevice));
  RETURNS(cudaErrorInvalidValue, cudaMemcpy(host, host + 1, 4, cudaMemcpyHostToDevice));
  RETURNS(cudaErrorInvalidValue, cudaMemcpy(freed, host, 4, cudaMemcpyHostToDevice));
  RETURNS(cudaErrorInvalidPitchValue, cudaMemcpy2D(data, 4, host, 8, 8, 2, cudaMemcpyDefault));
  RETURNS(cudaErrorInvalidValue,
          cudaMemcpy2D(data, SIZE_MAX / 2, host, 8, 8, 4, cudaMemcpyDefault));
  RETURNS(cudaErrorInvalidValue, cudaMemset(host, 1, 4));
  RETURNS(cudaErrorInvalidValue, cudaMemset(data, 1, kBytes + 1));
  RETURNS(cudaErrorInvalidValue, cudaFree(data + 1));
  RETURNS(cudaErrorInvalidValue, cudaFreeHost(data));
  RETURNS(cudaErrorInvalidValue, cudaMalloc(nullptr, 4));
  RETURNS(cudaErrorMemoryAllocation, cudaMalloc(&freed, SIZE_MAX));
  RETURNS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(host, host, 4));
  RETURNS(cudaErrorInvalidValue, cudaMemcpyToSymbol(counters, host, 8, kBytes - 4));
  RETURNS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(host));
  EXPECT(host[0] == 5 && first_of(data) == 0);
  OK(cudaFree(data));
}

SCENARIO(tall_rectangles) {
  constexpr size_t kRows = 100, kWidth = 21, kHostPitch = 29;
  std::vector<unsigned char> source(kRows * kHostPitch), result(source.size(), 9);
  std::iota(source.begin(), source.end(), 0);
  unsigned char *a, *b;
  size_t pitch_a, pitch_b;
  OK(cudaMallocPitch(&a, &pitch_a, kWidth + 3, kRows));
  OK(cudaMallocPitch(&b, &pitch_b, 600, kRows));
  OK(cudaMemcpy2D(a + 3, pitch_a, source.data(), kHostPitch, kWidth, kRows, cudaMemcpyDefault));
  OK(cudaMemset2D(a + pitch_a + 4, pitch_a, 0xEE, 7, kRows - 2));
  OK(cudaMemcpy2D(b + 1, pitch_b, a + 3, pitch_a, kWidth, kRows, cudaMemcpyDefault));
  OK(cudaMemcpy2D(b + 100, pitch_b, b + 1, pitch_b, kWidth, kRows, cudaMemcpyDefault));
  OK(cudaMemcpy2D(result.data(), kHostPitch, b + 100, pitch_b, kWidth, kRows, cudaMemcpyDefault));
  for (size_t i = 0; i < result.size(); ++i) {
    const size_t x = i % kHostPitch, y = i / kHostPitch;
    const bool is_filled = x >= 1 && x < 8 && y >= 1 && y < kRows - 1;
    EXPECT(result[i] == (x >= kWidth ? 9 : is_filled ? 0xEE : source[i]));
  }
  OK(cudaFree(a));
  OK(cudaFree(b));
}

SCENARIO(async_uploads_take_their_bytes_at_once) {
  for (size_t count : {size_t(kCount), size_t(100000)}) {
    std::vector<int> host(count, 4);
    int* data;
    OK(cudaMalloc(&data, count * sizeof(int)));
    OK(cudaMemcpyAsync(data, host.data(), count * sizeof(int), cudaMemcpyHostToDevice));
    std::fill(host.begin(), host.end(), -1);
    EXPECT(first_of(data + count - 1) == 4);
    OK(cudaFree(data));
  }
}

SCENARIO(pointers_reach_every_kind_of_memory) {
  int *managed, *pinned, *mapped, *registered, *large;
  static int ordinary[kCount];
  constexpr size_t kLarge = 10 << 20;  // Too large to share the first slab.
  OK(cudaMallocManaged(&managed, kBytes));
  OK(cudaMallocHost(&pinned, kBytes));
  OK(cudaHostAlloc(&mapped, kBytes, cudaHostAllocMapped));
  OK(cudaHostRegister(ordinary, kBytes, cudaHostRegisterMapped));
  RETURNS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(ordinary + 1, 4, 0));
  OK(cudaHostGetDevicePointer(&registered, ordinary, 0));
  OK(cudaMalloc(&large, kLarge * sizeof(int)));
  int* large_end = large + kLarge - kCount;
  OK(cudaMemset(large_end, 0, kBytes));
  *managed = 10, *pinned = 20, *mapped = 30, *ordinary = 40, counters[0] = 50;

  Link* links;
  OK(cudaMalloc(&links, 5 * sizeof(Link)));
  const Link chain[] = {{links + 1, managed},
                        {links + 2, mapped},
                        {links + 3, registered},
                        {links + 4, counters},
                        {nullptr, large_end}};
  OK(cudaMemcpy(links, chain, sizeof chain, cudaMemcpyHostToDevice));
  walk<<<1, kCount>>>({links, pinned});
  OK(cudaDeviceSynchronize());
  EXPECT(*managed == 11 && *pinned == 21 && *mapped == 31 && *ordinary == 41 && counters[0] == 51);
  EXPECT(first_of(large_end) == 1 && first_of(registered) == 41);

  OK(cudaHostUnregister(ordinary));
  for (int* host : {pinned, mapped}) OK(cudaFreeHost(host));
  for (void* device : std::vector<void*>{managed, large, links}) OK(cudaFree(device));
}

SCENARIO(host_writes_between_launches_survive) {
  int* managed;
  OK(cudaMallocManaged(&managed, 8 * kBytes));
  for (int chunk = 0; chunk < 8; ++chunk) {
    std::fill_n(managed + chunk * kCount, kCount, chunk);
    step<<<1, kCount>>>(managed + chunk * kCount, 1);
  }
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < 8 * kCount; ++i) EXPECT(managed[i] == i / kCount * 3 + 1);
  OK(cudaMemPrefetchAsync(managed, kBytes, cudaCpuDeviceId));
  RETURNS(cudaErrorInvalidValue, cudaMemPrefetchAsync(managed, 9 * kBytes, 0));
  OK(cudaFree(managed));
}

// The counter is the byte after the kernel's data.
static void count_beside_kernels(int* data) {
  std::fill_n(data, 2 * kCount, 0);
  volatile unsigned char* counter = reinterpret_cast<unsigned char*>(data + kCount);
  std::atomic<bool> is_done{false};
  bool is_kept = true;
  std::thread writer([&] {
    for (unsigned char count = 0; !is_done; std::this_thread::yield()) {
      is_kept &= *counter == count;
      *counter = ++count;
    }
  });
  for (int round = 0; round < 20; ++round) walk<<<1, kCount>>>({nullptr, data});
  OK(cudaDeviceSynchronize());
  is_done = true;
  writer.join();
  EXPECT(is_kept && std::count(data, data + kCount, 20) == kCount);
}

SCENARIO(host_threads_write_beside_kernels) {
  int *managed, *pinned, ordinary[2 * kCount];
  OK(cudaMallocManaged(&managed, 2 * kBytes));
  OK(cudaMallocHost(&pinned, 2 * kBytes));
  OK(cudaHostRegister(ordinary, 2 * kBytes, 0));
  for (int* data : {managed, pinned, +ordinary}) count_beside_kernels(data);
  OK(cudaFree(managed));
  OK(cudaFreeHost(pinned));
  OK(cudaHostUnregister(ordinary));
}

// More ranges than a kernel can be given buffers, each in two pieces, and known only from a table.
SCENARIO(registered_memory_keeps_its_address) {
  constexpr int kRanges = 40, kStride = 3001;
  std::vector<int> ordinary(kRanges * kStride);
  std::vector<Link> chain;
  Link* links;
  OK(cudaMalloc(&links, kRanges * sizeof(Link)));
  for (int i = 0; i < kRanges; ++i) {
    chain.push_back({i + 1 < kRanges ? links + i + 1 : nullptr, &ordinary[i * kStride]});
    for (int half : {0, kCount / 2}) OK(cudaHostRegister(chain[i].values + half, kBytes / 2, 0));
  }
  OK(cudaMemcpy(links, chain.data(), kRanges * sizeof(Link), cudaMemcpyHostToDevice));
  walk<<<1, kCount>>>(chain[0]);
  step<<<1, kCount>>>(ordinary.data(), 2);
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < kRanges * kStride; ++i)
    EXPECT(ordinary[i] == (i < kCount ? 5 : i % kStride < kCount));
  for (const Link& link : chain)
    for (int half : {0, kCount / 2}) OK(cudaHostUnregister(link.values + half));
  OK(cudaFree(links));
}

SCENARIO(fills_and_copies_of_host_memory_wait_their_turn) {
  static std::atomic<bool> is_open;
  is_open = false;
  int *managed, *pinned;
  OK(cudaMallocManaged(&managed, kBytes));
  OK(cudaMallocHost(&pinned, kBytes));
  *managed = *pinned = 0;
  OK(cudaLaunchHostFunc(0, [](void*) { while (!is_open) std::this_thread::yield(); }, nullptr));
  OK(cudaMemsetAsync(managed, 1, kBytes));
  OK(cudaMemcpyAsync(pinned, managed, kBytes, cudaMemcpyDefault));
  EXPECT(*pinned == 0);
  is_open = true;
  OK(cudaDeviceSynchronize());
  EXPECT(*pinned == 0x01010101);
  OK(cudaFree(managed));
  OK(cudaFreeHost(pinned));
}

SCENARIO(one_allocation_takes_most_of_the_memory) {
  size_t available, total;
  OK(cudaMemGetInfo(&available, &total));
  const size_t count = available / 10 * 9 / sizeof(int);
  int *large, *small = device_zeros(), five = 5;
  OK(cudaMalloc(&large, count * sizeof(int)));
  int* end = large + count - kCount;
  OK(cudaMemset(end, 0, kBytes));
  OK(cudaMemcpy(end, &five, sizeof five, cudaMemcpyHostToDevice));
  step<<<1, kCount>>>(end, 1);
  walk<<<1, kCount>>>({nullptr, end});
  OK(cudaMemcpy(small, end, kBytes, cudaMemcpyDeviceToDevice));
  EXPECT(first_of(small) == 17 && first_of(end + 1) == 2);
  RETURNS(cudaErrorMemoryAllocation, cudaMalloc(&end, count * sizeof(int)));
  OK(cudaFree(large));
  OK(cudaFree(small));
}

SCENARIO(stream_ordered_memory_is_reused) {
  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  int* total = device_zeros();
  std::map<int*, int> seen;
  for (int round = 0; round < 50; ++round) {
    int* block;
    OK(cudaMallocAsync(&block, kBytes, cudaStreamPerThread));
    OK(cudaMemcpyAsync(block, total, kBytes, cudaMemcpyDefault, cudaStreamPerThread));
    walk<<<1, kCount, 0, cudaStreamPerThread>>>({nullptr, block});
    OK(cudaMemcpyAsync(total, block, kBytes, cudaMemcpyDefault, cudaStreamPerThread));
    OK(cudaFreeAsync(block, cudaStreamPerThread));
    ++seen[block];
  }
  uint64_t used, most;
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
  EXPECT(first_of(total) == 50 && seen.size() == 1 && used == 0 && most == kBytes);
  OK(cudaFree(total));
}

SCENARIO(reset_starts_afresh) {
  int* data = device_zeros();
  OK(cudaMemset(counters, 0, kBytes));
  OK(cudaDeviceReset());
  RETURNS(cudaErrorInvalidValue, cudaFree(data));
  // Another function, because this one holds the variable's old address.
  EXPECT([]() __attribute__((noinline)) { return counters[0]; }() == 7);
  data = device_zeros();
  step<<<1, kCount>>>(data, 2);
  EXPECT(first_of(data) == 2);
}

SCENARIO(host_functions_use_managed_variables) {
  OK(cudaMemset(counters, 0, kBytes));
  OK(cudaLaunchHostFunc(0, [](void*) { counters[0] += 5; }, nullptr));
  step<<<1, kCount>>>(counters, 1);
  OK(cudaDeviceSynchronize());
  EXPECT(counters[0] == 16);
}

// Needs a device whose largest buffer is well under all its memory.
SCENARIO(more_memory_than_one_buffer) {
  size_t available, total;
  OK(cudaMemGetInfo(&available, &total));
  const size_t count = available / 8 / sizeof(int);
  Link* links;
  OK(cudaMalloc(&links, 6 * sizeof(Link)));
  std::vector<Link> chain;
  for (int i = 0; i < 6; ++i) {
    int* block;
    OK(cudaMalloc(&block, count * sizeof(int)));
    chain.push_back({i < 5 ? links + i + 1 : nullptr, block + count - kCount});
    OK(cudaMemset(chain.back().values, i, kBytes));
  }
  OK(cudaMemcpy(links, chain.data(), 6 * sizeof(Link), cudaMemcpyHostToDevice));
  walk<<<1, kCount>>>(chain[0]);
  for (int i = 0; i < 6; ++i) EXPECT(first_of(chain[i].values) == i * 0x01010101 + 1);
}

SCENARIO(two_devices) {
  int count, *data[2], *managed;
  OK(cudaGetDeviceCount(&count));
  EXPECT(count == 2);
  OK(cudaMallocManaged(&managed, kBytes));
  *managed = 0;
  cudaEvent_t done;
  OK(cudaEventCreate(&done));
  data[0] = device_zeros();
  step<<<1, kCount>>>(data[0], 1);
  step<<<1, kCount>>>(managed, 1);
  OK(cudaEventRecord(done));

  OK(cudaSetDevice(1));
  data[1] = device_zeros();
  OK(cudaStreamWaitEvent(0, done));
  OK(cudaMemcpyPeer(data[1], 1, data[0], 0, kBytes));
  step<<<1, kCount>>>(data[1], 2);
  step<<<1, kCount>>>(managed, 2);
  EXPECT(first_of(data[1]) == 5 && first_of(data[0]) == 1 && *managed == 5);
  step<<<1, kCount>>>(data[0], 3);
  RETURNS(cudaErrorInvalidValue, cudaGetLastError());
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventRecord(done));
  RETURNS(cudaErrorPeerAccessUnsupported, cudaDeviceEnablePeerAccess(0, 0));
}
