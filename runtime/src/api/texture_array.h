// A CUDA array: device memory with its rows packed, and the shape that it was asked for in.
#pragma once

#include <algorithm>
#include <vector>

#include "coclpy/interop.h"
#include "coclpy/texture_layout.h"
#include "cuda_runtime_api.h"

struct cudaArray {
  char* data;
  cudaChannelFormatDesc format;
  cudaExtent extent;  // With 0 for each dimension that it lacks.
  unsigned flags;
  bool in_mipmap;

  size_t element_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  size_t row_bytes() const { return extent.width * element_bytes(); }
  size_t rows() const { return std::max<size_t>(extent.height, 1); }
  size_t slices() const { return std::max<size_t>(extent.depth, 1); }
};

struct cudaMipmappedArray {
  std::vector<cudaArray_t> levels;
};

namespace coclpy {

// How many channels a format has, or 0 if no texture can have it.
inline int channel_count(const cudaChannelFormatDesc& format) {
  const int bits = format.x, count = format.w ? 4 : format.y ? 2 : 1;
  const bool alike = format.y == (count > 1 ? bits : 0) && format.z == (count > 2 ? bits : 0) &&
                     format.w == format.z;
  const bool integer =
      format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  const bool known =
      (bits == 8 && integer) ||
      ((bits == 16 || bits == 32) && (integer || format.f == cudaChannelFormatKindFloat));
  return alike && known ? count : 0;
}

}  // namespace coclpy
