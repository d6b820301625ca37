// The driver API's copies and fills.
#include "coclpy/interop.h"
#include "driver/driver.h"
#include "memory/transfer.h"

using namespace coclpy;

namespace {

// An array is plain memory, so a copy of one can count in bytes as the others do.
cudaPitchedPtr side_of_copy(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array,
                            size_t pitch, size_t height) {
  void* start = type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointer_to(device);
  cudaPitchedPtr side = {start, pitch, pitch, height};
  size_t element_size;
  if (type == CU_MEMORYTYPE_ARRAY)
    require(!coclpyArrayStorage(reinterpret_cast<cudaArray_t>(array), &side, &element_size));
  return side;
}

CUresult copy_box(const void* copy, OptionalStream stream) {
  return driver_api(
      [&] { perform(stream, Copy(as_runtime_copy(static_cast<const CUDA_MEMCPY3D*>(copy)))); });
}

CUresult copy_rectangle(const CUDA_MEMCPY2D* copy, OptionalStream stream) {
  if (!copy) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_MEMCPY2D& c = *copy;
  const CUDA_MEMCPY3D box = {c.srcXInBytes,
                             c.srcY,
                             0,
                             0,
                             c.srcMemoryType,
                             c.srcHost,
                             c.srcDevice,
                             c.srcArray,
                             nullptr,
                             c.srcPitch,
                             0,
                             c.dstXInBytes,
                             c.dstY,
                             0,
                             0,
                             c.dstMemoryType,
                             c.dstHost,
                             c.dstDevice,
                             c.dstArray,
                             nullptr,
                             c.dstPitch,
                             0,
                             c.WidthInBytes,
                             c.Height,
                             1};
  return copy_box(&box, stream);
}

template <class To, class From>
CUresult copy_run(To to, From from, size_t size, OptionalStream stream) {
  return driver_api(
      [&] { perform(stream, Copy((void*)to, (const void*)from, size, cudaMemcpyDefault)); });
}

// Null unless the array has `size` bytes from `offset` on.
char* in_array(CUarray array, size_t offset, size_t size) {
  cudaPitchedPtr storage;
  size_t element_size;
  if (coclpyArrayStorage(reinterpret_cast<cudaArray_t>(array), &storage, &element_size))
    return nullptr;
  const size_t bytes = storage.pitch * storage.ysize;
  return offset <= bytes && size <= bytes - offset ? static_cast<char*>(storage.ptr) + offset
                                                   : nullptr;
}

template <class Element>
CUresult fill_rows(CUdeviceptr to, size_t pitch, Element value, size_t width, size_t height,
                   OptionalStream stream) {
  return driver_api([&] {
    const size_t size = checked_product(width, sizeof value);
    perform(stream,
            Fill({to, height == 1 ? size : pitch, 0}, {size, height, 1}, value, sizeof value));
  });
}

}  // namespace

cudaMemcpy3DParms coclpy::as_runtime_copy(const CUDA_MEMCPY3D* copy) {
  const CUDA_MEMCPY3D& c = output(copy);
  require(c.srcLOD == 0 && c.dstLOD == 0);
  return {
      nullptr,
      {c.srcXInBytes, c.srcY, c.srcZ},
      side_of_copy(c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch, c.srcHeight),
      nullptr,
      {c.dstXInBytes, c.dstY, c.dstZ},
      side_of_copy(c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch, c.dstHeight),
      {c.WidthInBytes, c.Height, c.Depth},
      cudaMemcpyDefault};
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return copy_run(to, from, size, {});
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_run(to, from, size, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return copy_run(to, from, size, {});
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  return copy_run(to, from, size, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return copy_run(to, from, size, {});
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_run(to, from, size, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return copy_run(to, from, size, {});
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_run(to, from, size, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size) {
  return copy_run(to, from, size, {});
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size,
                           CUstream stream) {
  return copy_run(to, from, size, stream);
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t size) {
  return copy_run(in_array(to, offset, size), from, size, {});
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t size,
                           CUstream stream) {
  return copy_run(in_array(to, offset, size), from, size, stream);
}

CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t size) {
  return copy_run(to, in_array(from, offset, size), size, {});
}

CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t size, CUstream stream) {
  return copy_run(to, in_array(from, offset, size), size, stream);
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t size) {
  return cuMemcpyHtoA(to, offset, pointer_to(from), size);
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t size) {
  return cuMemcpyAtoH(pointer_to(to), from, offset, size);
}

CUresult cuMemcpyAtoA(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t size) {
  return cuMemcpyHtoA(to, to_offset, in_array(from, from_offset, size), size);
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { return cuMemcpy2D(copy); }

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) { return copy_rectangle(copy, {}); }

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return copy_rectangle(copy, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) { return copy_box(copy, {}); }

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return copy_box(copy, stream);
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* copy) { return copy_box(copy, {}); }

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  return copy_box(copy, stream);
}

#define COCLPY_FILLS(bits, Element)                                                               \
  CUresult cuMemsetD##bits(CUdeviceptr to, Element value, size_t count) {                         \
    return fill_rows(to, 0, value, count, 1, {});                                                 \
  }                                                                                               \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, Element value, size_t count, CUstream stream) { \
    return fill_rows(to, 0, value, count, 1, stream);                                             \
  }                                                                                               \
  CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, Element value, size_t width,           \
                             size_t height) {                                                     \
    return fill_rows(to, pitch, value, width, height, {});                                        \
  }                                                                                               \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, Element value, size_t width,    \
                                    size_t height, CUstream stream) {                             \
    return fill_rows(to, pitch, value, width, height, stream);                                    \
  }
COCLPY_FILLS(8, unsigned char)
COCLPY_FILLS(16, unsigned short)
COCLPY_FILLS(32, unsigned)

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr to, cuuint32_t value, unsigned) {
  return cuMemsetD32Async(to, value, 1, stream);
}

// The low word comes last, since that is the one which a waiting thread is likely to watch.
CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr to, cuuint64_t value, unsigned) {
  const CUresult error = cuMemsetD32Async(to + 4, value >> 32, 1, stream);
  return error ? error : cuMemsetD32Async(to, value, 1, stream);
}
