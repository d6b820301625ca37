/* Lets the bundled libraries run OpenCL code of their own on CUDA's memory and streams.
 *
 *   CoclpyBuffer buffers[] = {{a}, {b}, {c}};
 *   cudaError_t error = coclpyEnqueue(stream, buffers, 3, run_gemm, &shape, sizeof shape);
 */
#ifndef COCLPY_INTEROP_H
#define COCLPY_INTEROP_H

#include "../driver_types.h"

struct _cl_command_queue;

typedef struct CoclpyBuffer {
  const void* pointer;    /* Given by the caller: device, managed or mapped memory, or null. */
  struct _cl_mem* buffer; /* Filled in: the buffer that holds it. */
  size_t offset;          /* Filled in: its place there, in bytes. */
} CoclpyBuffer;

/* Enqueues OpenCL commands on the in-order `queue`. It must make no CUDA call. */
typedef cudaError_t (*CoclpyWork)(struct _cl_command_queue* queue, const CoclpyBuffer* buffers,
                                  const void* context);

/* Calls `work` in stream order and returns its result. The `contextSize` bytes at `context` are
 * copied, because a capturing stream calls `work` at each launch of its graph instead. */
COCLPY_API cudaError_t coclpyEnqueue(cudaStream_t stream, const CoclpyBuffer* buffers, size_t count,
                                     CoclpyWork work, const void* context, size_t contextSize);

/* Device memory for a capturing stream's work. It lasts as long as the graph or a copy of it, and
 * the launches of those run one after another. */
COCLPY_API cudaError_t coclpyAllocateForGraph(cudaStream_t stream, void** pointer, size_t size);

/* Whether the current device computes doubles itself, COCLPY_LIMITS considered. */
COCLPY_API cudaError_t coclpyHasFloat64(int* has);

/* Whether the current device is run as a CPU, with a block as loops in one work-item. */
COCLPY_API cudaError_t coclpyIsCpu(int* is);

/* The current device's own compute capability if it runs mma instructions in hardware, or 0. */
COCLPY_API cudaError_t coclpyGetTensorCores(int* level);

/* Fills device memory that no stream is using, at once and outside any capture. */
COCLPY_API cudaError_t coclpyInitialise(void* to, const void* from, size_t size);

/* The path of the OpenBLAS that came with NumPy, or an empty text. */
COCLPY_API const char* coclpyInstalledLapack(void);

/* Whether the current device's memory is the host's own, and its kernels run on the host's cores. */
COCLPY_API cudaError_t coclpyRunsOnHost(int* does);

/* Makes `error` the calling thread's last error, unless it is cudaSuccess, and returns it. */
COCLPY_API cudaError_t coclpyRecordError(cudaError_t error);

/* Describes an array's storage to cudaMemcpy3D. `elementSize` is in bytes. */
COCLPY_API cudaError_t coclpyArrayStorage(cudaArray_const_t array, struct cudaPitchedPtr* storage,
                                          size_t* elementSize);

#endif
