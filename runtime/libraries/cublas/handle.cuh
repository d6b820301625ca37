// The handle, its settings, copies between host and device, and the legacy API's state.
#pragma once

#include <atomic>

#include "numbers.cuh"
#include "status.cuh"

struct cublasContext : coclpy::libraries::Dispatcher {
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
};

namespace coclpy::libraries::blas {

// One routine's queue, and the meaning of its pointers to scalars.
struct Call : Queue {
  bool host_scalars;

  // The scalar may be real although T is complex.
  template <typename T, typename Given>
  Scalar<T> scalar(const Given* pointer) const {
    require(pointer != nullptr);
    if (!host_scalars) return {T(), reinterpret_cast<const Real<T>*>(pointer), is_complex<Given>};
    if constexpr (std::is_same_v<T, Given>) return {*pointer};
    else return Scalar<T>::constant(*pointer);
  }

  template <typename T>
  T read(const T* pointer) const {
    if (host_scalars) return given(pointer);
    T value;
    copy_and_wait(stream, &value, pointer);
    return value;
  }

  template <typename T>
  void write(T* pointer, T value) const {
    if (host_scalars) given(pointer) = value;
    else copy_and_wait(stream, pointer, &value);
  }
};

template <typename Work>
cublasStatus_t run(cublasHandle_t handle, Work work) {
  return status_of(translate, [&] {
    require(handle != nullptr, Failure::not_initialised);
    handle->run([&](Queue queue) { work(Call{queue, handle->pointer_mode == CUBLAS_POINTER_MODE_HOST}); });
  });
}

template <typename Work>
cublasStatus_t access(cublasHandle_t handle, Work work) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  return status_of(translate, [&] { handle->access(work); });
}

// Copies `runs` runs of `length` elements. Without a stream it waits.
inline cublasStatus_t copy_runs(int runs, int length, int size, const void* from, int from_step, void* to, int to_step,
                                const cudaStream_t* stream) {
  if (runs < 0 || length < 0 || size <= 0 || from_step < std::max(1, length) || to_step < std::max(1, length))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (runs == 0 || length == 0) return CUBLAS_STATUS_SUCCESS;
  size_t bytes = size, width = length * bytes;
  cudaStream_t queue = stream ? *stream : nullptr;
  cudaError_t error =
      from_step == length && to_step == length
          ? cudaMemcpyAsync(to, from, width * runs, cudaMemcpyDefault, queue)
          : cudaMemcpy2DAsync(to, to_step * bytes, from, from_step * bytes, width, runs, cudaMemcpyDefault, queue);
  if (error == cudaSuccess && !stream) error = cudaStreamSynchronize(queue);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

struct StatusText {
  cublasStatus_t status;
  const char *name, *description;
};

inline StatusText describe(cublasStatus_t status) {
#define COCLPY_STATUS(name, description) StatusText{CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, description}
  for (StatusText text : {COCLPY_STATUS(SUCCESS, "success"),
                          COCLPY_STATUS(NOT_INITIALIZED, "the handle has not been created"),
                          COCLPY_STATUS(ALLOC_FAILED, "out of memory"),
                          COCLPY_STATUS(INVALID_VALUE, "an argument is invalid"),
                          COCLPY_STATUS(ARCH_MISMATCH, "the device lacks a feature"),
                          COCLPY_STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
                          COCLPY_STATUS(EXECUTION_FAILED, "a kernel failed to run"),
                          COCLPY_STATUS(INTERNAL_ERROR, "internal error"),
                          COCLPY_STATUS(NOT_SUPPORTED, "these types or options are not supported"),
                          COCLPY_STATUS(LICENSE_ERROR, "licence error")})
    if (text.status == status) return text;
#undef COCLPY_STATUS
  return {status, "<unknown>", "<unknown>"};
}

inline std::atomic<cublasStatus_t> legacy_error{CUBLAS_STATUS_SUCCESS};

extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return status_of(translate, [&] {
    int devices;
    require(cudaGetDeviceCount(&devices) == cudaSuccess, Failure::not_initialised);
    cublasHandle_t& result = given(handle);
    result = new cublasContext;
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int* version) {
  return status_of(translate, [&] { given(version) = CUBLAS_VERSION; });
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return status_of(translate, [&] {
    given(value) = type == MAJOR_VERSION ? CUBLAS_VER_MAJOR : type == MINOR_VERSION ? CUBLAS_VER_MINOR : CUBLAS_VER_PATCH;
  });
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return access(handle, [&] { handle->stream = stream; });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return access(handle, [&] { given(stream) = handle->stream; });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return access(handle, [&] {
    require(mode == CUBLAS_POINTER_MODE_HOST || mode == CUBLAS_POINTER_MODE_DEVICE);
    handle->pointer_mode = mode;
  });
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return access(handle, [&] { given(mode) = handle->pointer_mode; });
}

// The workspace, the math mode and the atomics mode are permissions that we have no use for.

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void*, size_t) {
  return access(handle, [] {});
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return access(handle, [&] { handle->math_mode = mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return access(handle, [&] { given(mode) = handle->math_mode; });
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return access(handle, [&] { handle->atomics_mode = mode; });
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return access(handle, [&] { given(mode) = handle->atomics_mode; });
}

const char* cublasGetStatusName(cublasStatus_t status) { return describe(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return describe(status).description; }

// The addresses tell the direction, so Set and Get are one operation.
#define COCLPY_COPIES(Direction)                                                                                    \
  cublasStatus_t cublas##Direction##Vector(int n, int size, const void* x, int incx, void* y, int incy) {           \
    return copy_runs(n, 1, size, x, incx, y, incy, nullptr);                                                        \
  }                                                                                                                 \
  cublasStatus_t cublas##Direction##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy,        \
                                                cudaStream_t stream) {                                              \
    return copy_runs(n, 1, size, x, incx, y, incy, &stream);                                                        \
  }                                                                                                                 \
  cublasStatus_t cublas##Direction##Matrix(int m, int n, int size, const void* A, int lda, void* B, int ldb) {      \
    return copy_runs(n, m, size, A, lda, B, ldb, nullptr);                                                          \
  }                                                                                                                 \
  cublasStatus_t cublas##Direction##MatrixAsync(int m, int n, int size, const void* A, int lda, void* B, int ldb,   \
                                                cudaStream_t stream) {                                              \
    return copy_runs(n, m, size, A, lda, B, ldb, &stream);                                                          \
  }
COCLPY_COPIES(Set)
COCLPY_COPIES(Get)
#undef COCLPY_COPIES

// The legacy handle is never destroyed: at exit the runtime may already be gone.
cublasHandle_t __coclpy_cublas_handle() {
  static cublasHandle_t handle = new cublasContext;
  return handle;
}

void __coclpy_cublas_record(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) legacy_error = status;
}

cublasStatus_t cublasGetError() { return legacy_error.exchange(CUBLAS_STATUS_SUCCESS); }

cublasStatus_t cublasInit() {
  int devices;
  return cudaGetDeviceCount(&devices) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasShutdown() {
  return status_of(translate, [] { check(cudaDeviceSynchronize()); });
}

cublasStatus_t cublasAlloc(int n, int size, void** pointer) {
  return status_of(translate, [&] {
    require(n > 0 && size > 0);
    check(cudaMalloc(pointer, size_t(n) * size));
  });
}

cublasStatus_t cublasFree(void* pointer) {
  return status_of(translate, [&] { check(cudaFree(pointer)); });
}

cublasStatus_t cublasSetKernelStream(cudaStream_t stream) { return cublasSetStream_v2(__coclpy_cublas_handle(), stream); }

}  // extern "C"
}  // namespace coclpy::libraries::blas
