// Large products on CLBlast, which is loaded when first needed. Each function returns false if it
// has left the work to our own kernels.
#pragma once

#include <coclpy/interop.h>
#include <dlfcn.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "matrix.cuh"

namespace coclpy::libraries::blas::clblast {

// CLBlast takes seconds to build its kernels, which smaller jobs would never win back.
constexpr double kLeastProduct = 256.0 * 256 * 256, kLeastMatrixVector = 1024.0 * 1024;

constexpr int kColumnMajor = 102, kAsStored = 111, kTransposed = 112, kAdjoint = 113;

inline bool chosen(const char* engine) {
  static const std::string choice = getenv("COCLPY_BLAS") ? getenv("COCLPY_BLAS") : "";
  return choice == engine;
}

inline void* open_library() {
  for (const char* name : {"libclblast.so.1", "libclblast.so", "libclblast.dylib"})
    if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
  fputs("coclpy: CLBlast is not installed, so cuBLAS uses kernels that are not tuned for this device. Install it "
        "with `apt install libclblast1` or `conda install -c conda-forge clblast`, or set COCLPY_BLAS=builtin.\n",
        stderr);
  return nullptr;
}

template <typename T>
void* find(const char* routine) {
  static void* const library = open_library();
  char letter = is_complex<T> ? (sizeof(Real<T>) == 4 ? 'C' : 'Z') : (sizeof(T) == 4 ? 'S' : 'D');
  return library ? dlsym(library, (std::string("CLBlast") + letter + routine).c_str()) : nullptr;
}

// Scalars on the device would make the host wait, CLBlast has no software doubles, and on CPUs it is slower.
template <typename T>
bool suits(double work, double least, Scalar<T> alpha, Scalar<T> beta) {
  if (std::is_integral_v<T> || alpha.source || beta.source) return false;
  if (chosen("builtin") || (!chosen("clblast") && (work < least || device_is_cpu()))) return false;
  return !is_computed_in_software<Real<T>>();
}

// A matrix in CLBlast's terms. Sizes count elements.
struct Operand {
  const void* first;
  int operation;
  size_t leading, batch_step, extent;
};

template <typename T>
std::optional<Operand> describe(const Matrix<T>& matrix, Index batches) {
  Dense<T> cells = matrix.dense();
  if (!matrix.is_dense() || cells.table || cells.batch_step < 0) return {};
  bool as_stored = cells.row_step == 1 && !cells.conjugated && cells.column_step >= matrix.rows;
  if (!as_stored && (cells.column_step != 1 || cells.row_step < matrix.columns)) return {};
  size_t leading = as_stored ? cells.column_step : cells.row_step;
  return Operand{cells.data + cells.offset, as_stored ? kAsStored : cells.conjugated ? kAdjoint : kTransposed, leading,
                 size_t(cells.batch_step),
                 leading * (as_stored ? matrix.columns : matrix.rows) + cells.batch_step * (batches - 1)};
}

template <typename T>
std::optional<Operand> describe_column(const Matrix<T>& vector) {
  Dense<T> cells = vector.dense();
  if (!vector.is_dense() || cells.table || cells.conjugated || cells.row_step <= 0) return {};
  return Operand{cells.data + cells.offset, kAsStored, size_t(cells.row_step), 0, size_t(cells.row_step * vector.rows)};
}

template <typename T>
struct Job {
  int (*start)(const Job&, _cl_command_queue*, _cl_mem* const* buffers, const size_t* offsets);
  void* routine;
  size_t m, n, k, batches;
  T alpha, beta;
  Operand a, b, c;
};

// Calls a C function whose parameters have exactly the types of these arguments.
template <typename... Arguments>
int call(void* routine, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments..., void* event)>(routine)(arguments..., nullptr);
}

template <typename T>
int start_gemm(const Job<T>& job, _cl_command_queue* queue, _cl_mem* const* buffers, const size_t* offsets) {
  const Operand &a = job.a, &b = job.b, &c = job.c;
  if (job.batches == 1)
    return call(job.routine, kColumnMajor, a.operation, b.operation, job.m, job.n, job.k, job.alpha, buffers[0], offsets[0],
                a.leading, buffers[1], offsets[1], b.leading, job.beta, buffers[2], offsets[2], c.leading, &queue);
  return call(job.routine, kColumnMajor, a.operation, b.operation, job.m, job.n, job.k, job.alpha, buffers[0], offsets[0],
              a.leading, a.batch_step, buffers[1], offsets[1], b.leading, b.batch_step, job.beta, buffers[2], offsets[2],
              c.leading, c.batch_step, job.batches, &queue);
}

template <typename T>
int start_gemv(const Job<T>& job, _cl_command_queue* queue, _cl_mem* const* buffers, const size_t* offsets) {
  bool as_stored = job.a.operation == kAsStored;
  return call(job.routine, kColumnMajor, job.a.operation, as_stored ? job.m : job.k, as_stored ? job.k : job.m, job.alpha,
              buffers[0], offsets[0], job.a.leading, buffers[1], offsets[1], job.b.leading, job.beta, buffers[2],
              offsets[2], job.c.leading, &queue);
}

// CLBlast's kernels count elements from the start of a buffer in an int.
template <typename T>
bool is_addressable(const CoclpyBuffer& place, const Operand& operand) {
  return place.offset % sizeof(T) == 0 && place.offset / sizeof(T) + operand.extent <= INT_MAX;
}

template <typename T>
cudaError_t start(_cl_command_queue* queue, const CoclpyBuffer* places, const void* context) {
  const auto& job = *static_cast<const Job<T>*>(context);
  const Operand* operands[] = {&job.a, &job.b, &job.c};
  _cl_mem* buffers[3];
  size_t offsets[3];
  for (int i = 0; i < 3; ++i) {
    if (!is_addressable<T>(places[i], *operands[i])) return cudaErrorNotSupported;
    buffers[i] = places[i].buffer, offsets[i] = places[i].offset / sizeof(T);
  }
  return job.start(job, queue, buffers, offsets) == 0 ? cudaSuccess : cudaErrorNotSupported;
}

// A captured job would be started too late for our kernels to step in if CLBlast refused it.
template <typename T>
bool submit(Queue queue, const Job<T>& job) {
  cudaStreamCaptureStatus capture;
  check(cudaStreamIsCapturing(queue.stream, &capture));
  if (!job.routine || capture != cudaStreamCaptureStatusNone) return false;
  CoclpyBuffer places[] = {{job.a.first, nullptr, 0}, {job.b.first, nullptr, 0}, {job.c.first, nullptr, 0}};
  cudaError_t earlier = cudaPeekAtLastError();
  cudaError_t error = coclpyEnqueue(queue.stream, places, 3, start<T>, &job, sizeof job);
  if (error != cudaErrorNotSupported) return check(error), true;
  cudaGetLastError();
  coclpyRecordError(earlier);
  return false;
}

template <typename T>
bool multiply(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c, Index batches) {
  if (!suits(double(c.rows) * c.columns * a.columns * batches, kLeastProduct, alpha, beta)) return false;
  auto left = describe(a, batches), right = describe(b, batches), out = describe(c, batches);
  if (!left || !right || !out || out->operation != kAsStored) return false;
  return submit<T>(queue, {start_gemm<T>, find<T>(batches == 1 ? "gemm" : "gemmStridedBatched"), size_t(c.rows),
                           size_t(c.columns), size_t(a.columns), size_t(batches), alpha.get(), beta.get(), *left, *right,
                           *out});
}

template <typename T>
bool multiply_vector(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> x, Scalar<T> beta, Matrix<T> y,
                     Index batches) {
  if (y.columns != 1 || batches != 1 || !suits(double(a.rows) * a.columns, kLeastMatrixVector, alpha, beta)) return false;
  auto matrix = describe(a, 1), in = describe_column(x), out = describe_column(y);
  if (!matrix || !in || !out) return false;
  if (is_zero(beta.value)) scale(queue, beta, y);  // CLBlast would multiply a NaN in y by zero.
  return submit<T>(queue, {start_gemv<T>, find<T>("gemv"), size_t(a.rows), 1, size_t(a.columns), 1, alpha.get(),
                           beta.get(), *matrix, *in, *out});
}

}  // namespace coclpy::libraries::blas::clblast
