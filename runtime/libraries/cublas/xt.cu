// cuBLASXt: copies the matrices to the device, calls cuBLAS, and copies the result back.
#include <cublasXt.h>

#include <climits>

#include "../common/staging.cuh"
#include "status.cuh"

struct cublasXtContext {
  ~cublasXtContext() {
    if (blas) cublasDestroy(blas);
  }

  cublasHandle_t blas = nullptr;
  int device = 0, block = 1024;
  cublasXtPinnedMemMode_t pinning = CUBLASXT_PINNING_DISABLED;
};

namespace coclpy::libraries::xt {

using Status = cublasStatus_t;
using Handle = cublasXtHandle_t;
using Fill = cublasFillMode_t;
using Operation = cublasOperation_t;
using Side = cublasSideMode_t;
using blas::translate;

class OnDevice {
 public:
  explicit OnDevice(int device) { check(cudaGetDevice(&earlier_)), check(cudaSetDevice(device)); }
  OnDevice(const OnDevice&) = delete;
  ~OnDevice() { cudaSetDevice(earlier_); }

 private:
  int earlier_;
};

inline void select_devices(Handle handle, int count, int* devices) {
  require(!initialised(handle).blas && count > 0 && devices);
  const OnDevice chosen(handle->device = devices[0]);
  if (const Status status = cublasCreate(&handle->blas)) throw status;
}

inline void set_block(Handle handle, int size) { require(size > 0), initialised(handle).block = size; }
inline void get_block(Handle handle, int* size) { given(size) = initialised(handle).block; }
inline void set_pinning(Handle handle, cublasXtPinnedMemMode_t mode) { initialised(handle).pinning = mode; }
inline void get_pinning(Handle handle, cublasXtPinnedMemMode_t* mode) { given(mode) = initialised(handle).pinning; }

// A packed copy on the device.
template <typename T>
struct Resident {
  Resident(const T* source, size_t leading, size_t rows, size_t columns, Operation operation = CUBLAS_OP_N) : leading(leading) {
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    require(rows <= INT_MAX && columns <= INT_MAX && leading >= rows);
    step = larger(rows, 1), bytes = rows * sizeof(T), this->columns = columns;
    block.reset(static_cast<T*>(allocate_on_device(bytes * columns)), free_on_device);
    copy_columns(nullptr, data(), bytes, source, leading * sizeof(T), bytes, columns);
  }

  T* data() const { return block.get(); }
  void finish(Status status, T* result) const {
    if (status) throw status;
    copy_columns(nullptr, result, leading * sizeof(T), data(), bytes, bytes, columns);
  }

  size_t leading, bytes, columns;
  int step;
  std::shared_ptr<T> block;
};

inline OnDevice enter(Handle handle) {
  require(initialised(handle).blas != nullptr, Failure::not_initialised);
  return OnDevice(handle->device);
}

template <typename T>
Resident<T> square(const T* a, size_t lda, Side side, size_t m, size_t n) {
  const size_t order = side == CUBLAS_SIDE_LEFT ? m : n;
  return {a, lda, order, order};
}

template <auto kRoutine, typename T>
void product(Handle handle, Operation on_a, Operation on_b, size_t m, size_t n, size_t k, const T* alpha, const T* A, size_t lda,
             const T* B, size_t ldb, const T* beta, T* C, size_t ldc) {
  const OnDevice device = enter(handle);
  const Resident<T> a(A, lda, m, k, on_a), b(B, ldb, k, n, on_b), c(C, ldc, m, n);
  c.finish(kRoutine(handle->blas, on_a, on_b, m, n, k, alpha, a.data(), a.step, b.data(), b.step, beta, c.data(), c.step), C);
}

template <auto kRoutine, typename T>
void mirrored_product(Handle handle, Side side, Fill fill, size_t m, size_t n, const T* alpha, const T* A, size_t lda, const T* B,
                      size_t ldb, const T* beta, T* C, size_t ldc) {
  const OnDevice device = enter(handle);
  const Resident<T> a = square(A, lda, side, m, n), b(B, ldb, m, n), c(C, ldc, m, n);
  c.finish(kRoutine(handle->blas, side, fill, m, n, alpha, a.data(), a.step, b.data(), b.step, beta, c.data(), c.step), C);
}

template <auto kRoutine, typename T, typename Scale>
void update(Handle handle, Fill fill, Operation operation, size_t n, size_t k, const Scale* alpha, const T* A, size_t lda,
            const Scale* beta, T* C, size_t ldc) {
  const OnDevice device = enter(handle);
  const Resident<T> a(A, lda, n, k, operation), c(C, ldc, n, n);
  c.finish(kRoutine(handle->blas, fill, operation, n, k, alpha, a.data(), a.step, beta, c.data(), c.step), C);
}

template <auto kRoutine, typename T, typename Scale>
void update_from_two(Handle handle, Fill fill, Operation operation, size_t n, size_t k, const T* alpha, const T* A, size_t lda,
                     const T* B, size_t ldb, const Scale* beta, T* C, size_t ldc) {
  const OnDevice device = enter(handle);
  const Resident<T> a(A, lda, n, k, operation), b(B, ldb, n, k, operation), c(C, ldc, n, n);
  c.finish(kRoutine(handle->blas, fill, operation, n, k, alpha, a.data(), a.step, b.data(), b.step, beta, c.data(), c.step), C);
}

template <auto kRoutine, typename T>
void solve(Handle handle, Side side, Fill fill, Operation operation, cublasDiagType_t diagonal, size_t m, size_t n, const T* alpha,
           const T* A, size_t lda, T* B, size_t ldb) {
  const OnDevice device = enter(handle);
  const Resident<T> a = square(A, lda, side, m, n), b(B, ldb, m, n);
  b.finish(kRoutine(handle->blas, side, fill, operation, diagonal, m, n, alpha, a.data(), a.step, b.data(), b.step), B);
}

template <auto kRoutine, typename T>
void triangular_product(Handle handle, Side side, Fill fill, Operation operation, cublasDiagType_t diagonal, size_t m, size_t n,
                        const T* alpha, const T* A, size_t lda, const T* B, size_t ldb, T* C, size_t ldc) {
  const OnDevice device = enter(handle);
  const Resident<T> a = square(A, lda, side, m, n), b(B, ldb, m, n), c(C, ldc, m, n);
  c.finish(kRoutine(handle->blas, side, fill, operation, diagonal, m, n, alpha, a.data(), a.step, b.data(), b.step, c.data(), c.step), C);
}

COCLPY_CUBLAS_XT(COCLPY_DEFINE)

}  // namespace coclpy::libraries::xt
