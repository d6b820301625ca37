// A child works in its parent's device memory. The argument names the kind of handle.
#include <cuda.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <string>
#include <vector>

constexpr int kCount = 50000;
constexpr size_t kChunk = 2 << 20;

struct Handles {
  cudaIpcMemHandle_t memory;
  cudaIpcEventHandle_t event;
  cudaMemPoolPtrExportData pooled;
  int descriptor;
};

__global__ void add(int* values, int amount) { values[blockIdx.x * 100 + threadIdx.x] += amount; }
void add_to(int* values, int amount) { add<<<kCount / 100, 100>>>(values, amount); }

bool all_are(int* values, int wanted) {
  std::vector<int> seen(kCount);
  cudaMemcpy(seen.data(), values, kCount * 4, cudaMemcpyDefault);
  return seen == std::vector<int>(kCount, wanted);
}

int* holding(int* values, int amount) {
  cudaMemset(values, 0, kCount * 4);
  return add_to(values, amount), values;
}

int* allocated(int amount) {
  int* values;
  cudaMalloc(&values, kCount * 4);
  return holding(values, amount);
}

int* mapped(CUmemGenericAllocationHandle chunk) {
  CUdeviceptr range;
  assert(!cuMemAddressReserve(&range, 4 * kChunk, 0, 0, 0) && !cuMemMap(range + kChunk, kChunk, 0, chunk, 0));
  const CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  assert(!cuMemSetAccess(range + kChunk, kChunk, &access, 1));
  return (int*)(range + kChunk);
}

void child(const std::string& way) {
  Handles handles;
  assert(read(0, &handles, sizeof handles) == sizeof handles);
  void* descriptor = (void*)intptr_t(handles.descriptor);
  int* values = nullptr;
  cudaEvent_t event;
  assert(!cudaIpcOpenEventHandle(&event, handles.event));
  if (way == "plain") {
    assert(!cudaIpcOpenMemHandle((void**)&values, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    assert(cudaFree(values) == cudaErrorInvalidValue);
  } else if (way == "pool") {
    cudaMemPool_t pool;
    assert(!cudaMemPoolImportFromShareableHandle(&pool, descriptor, cudaMemHandleTypePosixFileDescriptor, 0));
    assert(!cudaMemPoolImportPointer((void**)&values, pool, &handles.pooled));
  } else {
    CUmemGenericAllocationHandle chunk;
    assert(!cuMemImportFromShareableHandle(&chunk, descriptor, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    values = mapped(chunk);
    cuMemRelease(chunk);
  }
  cudaStreamWaitEvent(0, event);
  assert(all_are(values, 3));
  cudaLaunchHostFunc(0, [](void*) { usleep(300000); }, nullptr);
  add_to(values, 40);
  cudaEventRecord(event);
  assert(write(0, "r", 1) == 1);
  if (way == "plain") assert(!cudaIpcCloseMemHandle(values));
  if (way == "mapped") assert(!cuMemUnmap((CUdeviceptr)values, kChunk));
  if (way == "pool") {
    int* own;
    assert(!cudaFreeAsync(values, 0) && !cudaMallocAsync(&own, kCount * 4, 0) && all_are(holding(own, 9), 9));
  }
}

int main(int count, char** words) {
  const std::string way = words[1];
  if (count > 2) return child(way), cudaDeviceSynchronize();
  Handles handles = {};
  int *before = allocated(7), *values;
  if (way == "plain") {
    values = allocated(1);
    if (const cudaError_t error = cudaIpcGetMemHandle(&handles.memory, values)) return puts(cudaGetErrorName(error)), 0;
    void* opened;
    assert(cudaIpcOpenMemHandle(&opened, {}, cudaIpcMemLazyEnablePeerAccess) == cudaErrorInvalidValue);
  } else if (way == "pool") {
    const cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor, {cudaMemLocationTypeDevice, 0}};
    cudaMemPool_t pool;
    assert(!cudaMemPoolCreate(&pool, &properties) && !cudaMallocAsync(&values, kCount * 4, pool, 0));
    assert(!cudaMemPoolExportToShareableHandle(&handles.descriptor, pool, cudaMemHandleTypePosixFileDescriptor, 0));
    assert(!cudaMemPoolExportPointer(&handles.pooled, holding(values, 1)));
  } else {
    const CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemGenericAllocationHandle chunk;
    assert(!cuMemCreate(&chunk, kChunk, &properties, 0));
    assert(!cuMemExportToShareableHandle(&handles.descriptor, chunk, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    values = holding(mapped(chunk), 1);
  }
  int* after = allocated(8);
  cudaEvent_t event;
  assert(!cudaEventCreate(&event, cudaEventInterprocess | cudaEventDisableTiming) && !cudaIpcGetEventHandle(&handles.event, event));
  cudaLaunchHostFunc(0, [](void*) { sleep(1); }, nullptr);
  add_to(values, 2);
  cudaEventRecord(event);

  int ends[2], status;
  fcntl(handles.descriptor, F_SETFD, 0);
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  if (fork() == 0) dup2(ends[1], 0), execl(words[0], words[0], words[1], "child", nullptr);
  close(ends[1]);
  assert(write(ends[0], &handles, sizeof handles) == sizeof handles && read(ends[0], &status, 1) == 1);
  cudaEventSynchronize(event);
  const bool is_seen = all_are(values, 43);
  wait(&status);
  printf("%d %d %d %d\n", status, is_seen, all_are(values, 43), all_are(before, 7) && all_are(after, 8));
}
