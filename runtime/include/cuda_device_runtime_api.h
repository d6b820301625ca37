// The runtime calls that kernels may make.
//
// A kernel's launches wait in a queue until it ends, and then run one at a time in the order that
// they were made, tails last. That keeps every order that streams and events can ask for.
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#if defined(__CUDA__)
#pragma clang system_header

#include "coclpy/child_queue.h"
#include "coclpy/device_heap.h"
#include "coclpy/error_texts.h"

__COCLPY_PURE CoclpyChildQueue* __coclpy_children();
__COCLPY_PURE cudaError_t* __coclpy_last_error();
__COCLPY_EFFECT cudaError_t __coclpy_unsupported_waiting_for_child_kernels();

namespace __coclpy {

__COCLPY_DEVICE cudaError_t fail(cudaError_t error) { return *__coclpy_last_error() = error; }

__COCLPY_DEVICE CoclpyChild* new_child(size_t parameter_bytes) {
  CoclpyChildQueue* queue = __coclpy_children();
  const unsigned size = sizeof(CoclpyChild) + (parameter_bytes + 63 & ~63u);
  // It stops counting, so that the count cannot wrap.
  unsigned start = __atomic_load_n(&queue->claimed, __ATOMIC_RELAXED);
  if (start <= queue->capacity) start = __atomic_fetch_add(&queue->claimed, size, __ATOMIC_RELAXED);
  CoclpyChild* child = (CoclpyChild*)((char*)(queue + 1) + start);
  const bool fits = (size_t)start + size <= queue->capacity;
  if (start < queue->capacity) child->size = fits ? size : 0, child->kind = coclpyChildUnused;
  if (!fits) fail(cudaErrorLaunchPendingCountExceeded);
  return fits ? child : nullptr;
}

__COCLPY_DEVICE cudaError_t submit(CoclpyChild* child, CoclpyChildKind kind, const void* target,
                                   size_t source, size_t bytes, cudaStream_t stream) {
  CoclpyChildQueue* queue = __coclpy_children();
  const bool is_tail = stream == cudaStreamTailLaunch;
  if (!child ||
      (is_tail && __atomic_fetch_add(&queue->tails, 1, __ATOMIC_RELAXED) >= queue->most_tails))
    return fail(cudaErrorLaunchPendingCountExceeded);
  child->kind = kind, child->is_tail = is_tail;
  child->target = (size_t)target, child->source = source, child->bytes = bytes;
  return cudaSuccess;
}

__COCLPY_DEVICE void set_shape(CoclpyChild& child, dim3 grid, dim3 block) {
  child.grid[0] = grid.x, child.grid[1] = grid.y, child.grid[2] = grid.z;
  child.block[0] = block.x, child.block[1] = block.y, child.block[2] = block.z;
}

template <class Handle>
__COCLPY_DEVICE cudaError_t new_handle(Handle* handle, bool is_valid) {
  *handle = (Handle)0x100;
  return is_valid ? cudaSuccess : fail(cudaErrorInvalidValue);
}

}  // namespace __coclpy

extern "C" {

__COCLPY_DEVICE const char* cudaGetErrorName(cudaError_t error) {
  return coclpy_errors::name_of(error);
}
__COCLPY_DEVICE const char* cudaGetErrorString(cudaError_t error) {
  return coclpy_errors::text_of(error);
}
__COCLPY_DEVICE cudaError_t cudaPeekAtLastError() { return *__coclpy_last_error(); }
__COCLPY_DEVICE cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  return __coclpy::fail(cudaSuccess), error;
}

__COCLPY_DEVICE void* cudaGetParameterBuffer(size_t, size_t size) {
  CoclpyChild* child = __coclpy::new_child(size);
  return child ? child + 1 : nullptr;
}

__COCLPY_DEVICE cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                                             unsigned sharedBytes = 0, cudaStream_t stream = 0) {
  const size_t threads = (size_t)block.x * block.y * block.z;
  if (threads - 1 >= 1024 || block.z > 64 || grid.x - 1 >= __INT_MAX__ || grid.y - 1 >= 65535 ||
      grid.z - 1 >= 65535)
    return __coclpy::fail(cudaErrorInvalidConfiguration);
  CoclpyChild* child = parameters ? (CoclpyChild*)parameters - 1 : __coclpy::new_child(0);
  if (child) __coclpy::set_shape(*child, grid, block);
  return __coclpy::submit(child, coclpyChildLaunch, kernel, 0, sharedBytes, stream);
}

__COCLPY_DEVICE void* cudaGetParameterBufferV2(void* kernel, dim3 grid, dim3 block,
                                               unsigned sharedBytes) {
  const size_t most_parameter_bytes = 4096;
  CoclpyChild* child = __coclpy::new_child(most_parameter_bytes);
  if (!child) return nullptr;
  __coclpy::set_shape(*child, grid, block);
  child->target = (size_t)kernel, child->bytes = sharedBytes;
  return child + 1;
}

__COCLPY_DEVICE cudaError_t cudaLaunchDeviceV2(void* parameters, cudaStream_t stream) {
  if (!parameters) return __coclpy::fail(cudaErrorInvalidValue);
  const CoclpyChild& child = ((CoclpyChild*)parameters)[-1];
  const unsigned *grid = child.grid, *block = child.block;
  return cudaLaunchDevice((void*)child.target, parameters, dim3(grid[0], grid[1], grid[2]),
                          dim3(block[0], block[1], block[2]), child.bytes, stream);
}

// CUDA 12 dropped this too.
__COCLPY_DEVICE cudaError_t cudaDeviceSynchronize() {
  return __coclpy_unsupported_waiting_for_child_kernels();
}

__COCLPY_DEVICE cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size,
                                            cudaMemcpyKind, cudaStream_t stream = 0) {
  return __coclpy::submit(__coclpy::new_child(0), coclpyChildCopy, to, (size_t)from, size, stream);
}
__COCLPY_DEVICE cudaError_t cudaMemsetAsync(void* to, int value, size_t size,
                                            cudaStream_t stream = 0) {
  return __coclpy::submit(__coclpy::new_child(0), coclpyChildFill, to, value, size, stream);
}

__COCLPY_DEVICE cudaError_t cudaMalloc(void** pointer, size_t size) {
  *pointer = malloc(size);
  return *pointer || !size ? cudaSuccess : __coclpy::fail(cudaErrorMemoryAllocation);
}
__COCLPY_DEVICE cudaError_t cudaFree(void* pointer) { return free(pointer), cudaSuccess; }

__COCLPY_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return __coclpy::new_handle(stream, flags == cudaStreamNonBlocking);
}
__COCLPY_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return __coclpy::new_handle(event, flags == cudaEventDisableTiming);
}
__COCLPY_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__COCLPY_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__COCLPY_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
__COCLPY_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) {
  return cudaSuccess;
}

__COCLPY_DEVICE cudaError_t cudaRuntimeGetVersion(int* version) {
  return *version = CUDART_VERSION, cudaSuccess;
}
__COCLPY_DEVICE cudaError_t cudaGetDevice(int* device) {
  return *device = __coclpy_children()->device, cudaSuccess;
}
__COCLPY_DEVICE cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute,
                                                   int device) {
  const CoclpyChildQueue* queue = __coclpy_children();
  if (device != queue->device) return __coclpy::fail(cudaErrorInvalidDevice);
  if (attribute >= cudaDevAttrMax) return __coclpy::fail(cudaErrorInvalidValue);
  return *value = queue->attributes[attribute], cudaSuccess;
}

__COCLPY_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *(unsigned*)handle = value;
}

}  // extern "C"

template <class T>
__COCLPY_DEVICE cudaError_t cudaMalloc(T** pointer, size_t size) {
  return cudaMalloc((void**)pointer, size);
}

#endif
#endif
