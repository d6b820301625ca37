// A program's functions that give a transform its input, or take its output.
#pragma once

#include <cufftXt.h>

#include "transform.cuh"

namespace coclpy::libraries::fft {

// The callback of one side of a plan.
struct Callback {
  explicit operator bool() const { return kernel != nullptr; }

  // Makes room for the packed copy of `data`, and gives its steps.
  PerAxis prepare(Queue queue, const Shape& shape, bool is_real, void* data, const PerAxis& steps) {
    const Index row = is_real ? shape.lengths[0] : shape.bins();
    const PerAxis packed = shape.packed_steps(row);
    pass.data = data, pass.count = packed[kOuterAxes] * shape.lengths[kOuterAxes];
    pass.packed = queue.workspace.take<char>(pass.count * (is_real ? 4 : 8) * (shape.is_double() ? 2 : 1));
    std::copy(shape.lengths.begin(), shape.lengths.end(), pass.lengths);
    std::copy(steps.begin(), steps.end(), pass.steps);
    pass.lengths[0] = row;
    return packed;
  }

  void run(cudaStream_t stream) {
    void* arguments[] = {&pass};
    check(cudaLaunchKernel(kernel, unsigned(divide_up(pass.count, kBlockThreads)), kBlockThreads, arguments, shared_bytes, stream));
  }

  const void* kernel = nullptr;
  coclpyFftPass pass = {};
  size_t shared_bytes = 0;
};

inline bool is_for_loads(cufftXtCallbackType type) { return type < CUFFT_CB_ST_COMPLEX; }

inline bool suits(cufftXtCallbackType type, const Shape& shape) {
  const bool is_real = is_for_loads(type) ? shape.reads_reals() : shape.writes_reals();
  return unsigned(type) < CUFFT_CB_UNDEFINED && type % 4 == 2 * is_real + shape.is_double();
}

}  // namespace coclpy::libraries::fft
