// CUDA arrays and mipmapped arrays, on top of cudaMalloc and the ordinary copies.
#include <memory>

#include "api/texture_array.h"
#include "memory/images.h"
#include "opencl/trials.h"
#include "runtime.h"

namespace {

bool is_array_shape(cudaExtent extent, unsigned flags) {
  const size_t largest = size_t{1} << (__coclpy::Texture::max_levels - 1);
  const unsigned known =
      cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather;
  if (flags & ~known || extent.width == 0) return false;
  if (std::max({extent.width, extent.height, extent.depth}) > largest) return false;
  if (flags & cudaArrayCubemap) {
    const bool whole_cubes = flags & cudaArrayLayered ? extent.depth % 6 == 0 : extent.depth == 6;
    return extent.width == extent.height && extent.depth != 0 && whole_cubes;
  }
  return flags & cudaArrayLayered ? extent.depth != 0 : extent.depth == 0 || extent.height != 0;
}

// Where a rectangle starts in an array's first slice, or null if it does not fit.
char* array_rectangle(cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height) {
  if (!array || x > array->row_bytes() || width > array->row_bytes() - x) return nullptr;
  if (y > array->rows() || height > array->rows() - y) return nullptr;
  return array->data + y * array->row_bytes() + x;
}

// The same for a run of bytes, which may go on through the following rows.
char* array_run(cudaArray_const_t array, size_t x, size_t y, size_t size) {
  char* start = array_rectangle(array, x, y, 0, 1);
  return start && size <= (array->rows() - y) * array->row_bytes() - x ? start : nullptr;
}

cudaError_t refuse_array_copy() { return coclpyRecordError(cudaErrorInvalidValue); }

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  if (!array || !format || !is_array_shape(extent, flags))
    return coclpyRecordError(cudaErrorInvalidValue);
  if (!coclpy::channel_count(*format)) return coclpyRecordError(cudaErrorInvalidChannelDescriptor);
  cudaArray made{nullptr, *format, extent, flags, false};
  void* data;
  if (cudaError_t error = cudaMalloc(&data, made.row_bytes() * made.rows() * made.slices()))
    return error;
  made.data = static_cast<char*>(data);
  *array = new cudaArray(made);
  using namespace coclpy;
  return api([&] {
    if (extent.height && !(flags & (cudaArrayLayered | cudaArrayCubemap)) && has_texture_units(current_device()))
      find_allocation(address_of(data))->image = std::make_shared<ArrayImage>();
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  if (!array) return cudaSuccess;
  if (array->in_mipmap) return coclpyRecordError(cudaErrorInvalidValue);
  return cudaFree(std::unique_ptr<cudaArray>(array)->data);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  if (!format) return coclpyRecordError(cudaErrorInvalidValue);
  return cudaArrayGetInfo(format, nullptr, nullptr, const_cast<cudaArray_t>(array));
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  if (!array) return coclpyRecordError(cudaErrorInvalidResourceHandle);
  if (format) *format = array->format;
  if (extent) *extent = array->extent;
  if (flags) *flags = array->flags;
  return cudaSuccess;
}

cudaError_t coclpyArrayStorage(cudaArray_const_t array, cudaPitchedPtr* storage,
                               size_t* elementSize) {
  if (!array) return cudaErrorInvalidResourceHandle;
  *storage = {array->data, array->row_bytes(), array->extent.width, array->rows()};
  *elementSize = array->element_bytes();
  return cudaSuccess;
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  if (!mipmap) return coclpyRecordError(cudaErrorInvalidValue);
  const bool depth_shrinks = !(flags & (cudaArrayLayered | cudaArrayCubemap));
  const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
  auto made = std::make_unique<cudaMipmappedArray>();
  for (bool more = true; more;) {
    cudaArray_t level;
    if (cudaError_t error = cudaMalloc3DArray(&level, format, extent, flags)) {
      cudaFreeMipmappedArray(made.release());
      return error;
    }
    level->in_mipmap = true;
    made->levels.push_back(level);
    more = made->levels.size() < levels &&
           std::max({extent.width, extent.height, depth_shrinks ? extent.depth : 0}) > 1;
    halve(extent.width);
    halve(extent.height);
    if (depth_shrinks) halve(extent.depth);
  }
  *mipmap = made.release();
  return cudaSuccess;
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  if (!mipmap) return coclpyRecordError(cudaErrorInvalidResourceHandle);
  if (!array || level >= mipmap->levels.size()) return coclpyRecordError(cudaErrorInvalidValue);
  *array = mipmap->levels[level];
  return cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  if (!mipmap) return cudaSuccess;
  cudaError_t result = cudaSuccess;
  for (cudaArray_t level : mipmap->levels) {
    level->in_mipmap = false;
    if (cudaError_t error = cudaFreeArray(level)) result = error;
  }
  delete mipmap;
  return result;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  char* start = array_rectangle(to, x, y, width, height);
  if (!start) return refuse_array_copy();
  return cudaMemcpy2D(start, to->row_bytes(), from, pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  char* start = array_rectangle(to, x, y, width, height);
  if (!start) return refuse_array_copy();
  return cudaMemcpy2DAsync(start, to->row_bytes(), from, pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  const char* start = array_rectangle(from, x, y, width, height);
  if (!start) return refuse_array_copy();
  return cudaMemcpy2D(to, pitch, start, from->row_bytes(), width, height, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  const char* start = array_rectangle(from, x, y, width, height);
  if (!start) return refuse_array_copy();
  return cudaMemcpy2DAsync(to, pitch, start, from->row_bytes(), width, height, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                     size_t fromX, size_t fromY, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  const char* start = array_rectangle(from, fromX, fromY, width, height);
  if (!start) return refuse_array_copy();
  return cudaMemcpy2DToArray(to, toX, toY, start, from->row_bytes(), width, height, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size,
                              cudaMemcpyKind kind) {
  char* start = array_run(to, x, y, size);
  return start ? cudaMemcpy(start, from, size, kind) : refuse_array_copy();
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  char* start = array_run(to, x, y, size);
  return start ? cudaMemcpyAsync(start, from, size, kind, stream) : refuse_array_copy();
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
  const char* start = array_run(from, x, y, size);
  return start ? cudaMemcpy(to, start, size, kind) : refuse_array_copy();
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  const char* start = array_run(from, x, y, size);
  return start ? cudaMemcpyAsync(to, start, size, kind, stream) : refuse_array_copy();
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t size, cudaMemcpyKind kind) {
  const char* start = array_run(from, fromX, fromY, size);
  return start ? cudaMemcpyToArray(to, toX, toY, start, size, kind) : refuse_array_copy();
}
