// Matrices on their way through the host's LAPACK.
#pragma once

#include <cusolverDn.h>

#include "../common/lapack.cuh"

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
};

namespace coclpy::libraries::solver {

using Handle = cusolverDnHandle_t;

// A packed copy of a matrix on the device.
template <typename T>
struct Staged {
  enum Start { read, blank };

  Staged(Handle handle, const T* device, Index rows, Index columns, Index leading, Start start = read)
      : stream(initialised(handle).stream), device(const_cast<T*>(device)), rows(rows), columns(columns), leading(leading) {
    require(rows >= 0 && columns >= 0 && leading >= larger(rows, 1) && (device || rows * columns == 0));
    values = start == read ? download(stream, device, rows, columns, leading) : std::vector<OnHost<T>>(rows * columns);
    values.reserve(1);
  }
  Staged(Handle handle, const T* device, Index count, Start start) : Staged(handle, device, count, 1, larger(count, 1), start) {}

  OnHost<T>* data() { return values.data(); }
  Index step() const { return larger(rows, 1); }
  OnHost<T>& at(Index row, Index column) { return values[column * rows + row]; }
  void write_back() const { upload(stream, device, values.data(), rows, columns, leading); }

  cudaStream_t stream;
  T* device;
  Index rows, columns, leading;
  std::vector<OnHost<T>> values;
};

template <typename T>
Staged<T> output_vector(Handle handle, T* device, Index count) { return {handle, device, count, Staged<T>::blank}; }

// LAPACK's integers, whatever their width.
class Integers {
 public:
  explicit Integers(Index count) : count_(count), wide_(count + 1), narrow_(count + 1) {}

  template <typename N>
  Integers(Handle handle, const N* device, Index count) : Integers(count) {
    const std::vector<N> values = download(handle->stream, device, count);
    for (Index i = 0; i < count; ++i) {
      require(values[i] >= 1 && values[i] <= count);
      wide_[i] = narrow_[i] = values[i];
    }
  }

  void* data() { return HostLapack::get().is_wide ? (void*)wide_.data() : narrow_.data(); }

  template <typename N>
  void write(Handle handle, N* device) const {
    std::vector<N> values(count_);
    for (Index i = 0; i < count_; ++i) values[i] = HostLapack::get().is_wide ? wide_[i] : narrow_[i];
    upload(handle->stream, device, values);
  }

 private:
  Index count_;
  std::vector<Index> wide_;
  std::vector<int> narrow_;
};

// Gives the routine's `info`, which follows these arguments.
template <typename T, typename... Arguments>
int lapack(const char* name, Arguments... arguments) {
  void* routine = HostLapack::get().find<T>(name);
  if (!routine) {
    fputs("coclpy: cuSOLVER needs LAPACK. Install it with `apt install libopenblas0`, or NumPy's wheel with pip.\n", stderr);
    throw Failure::not_initialised;
  }
  Index info = 0;
  call_fortran(routine, arguments..., &info);
  return int(info);
}

// `run` takes a work array and its length, and is first asked for the length that it wants.
template <typename T, typename Run>
int with_work(Run run) {
  OnHost<T> wanted = 0;
  run(&wanted, Index(-1));
  // A float may have rounded it down.
  std::vector<OnHost<T>> work(std::real(wanted) * 1.001 + 1);
  return run(work.data(), Index(work.size()));
}

template <typename... Results>
void finish(Handle handle, int* info, int value, const Results&... results) {
  if (info) upload(handle->stream, info, &value, 1);
  (results.write_back(), ...);
}

inline char letter_of(cublasFillMode_t fill) {
  require(fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER);
  return "LU"[fill];
}

template <typename T>
char letter_of(cublasOperation_t operation) {
  require(unsigned(operation) <= CUBLAS_OP_C);
  return (has_two_parts<T> ? "NTC" : "NTT")[operation];
}

inline char letter_of(cusolverEigMode_t job) {
  require(unsigned(job) <= CUSOLVER_EIG_MODE_VECTOR);
  return "NV"[job];
}

}  // namespace coclpy::libraries::solver
