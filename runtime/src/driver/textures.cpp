// The driver API's arrays, textures and surfaces, in terms of the runtime API's.
#include <algorithm>

#include "api/texture_array.h"
#include "driver/driver.h"

using namespace coclpy;

namespace {

struct TexelFormat {
  CUarray_format name;
  int bits;
  cudaChannelFormatKind kind;
};

constexpr TexelFormat kTexelFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
    {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat}};

cudaChannelFormatDesc channels_of(CUarray_format name, unsigned count) {
  for (const auto& [known, bits, kind] : kTexelFormats)
    if (known == name && count - 1 < 4)
      return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
  return {0, 0, 0, 0, cudaChannelFormatKindNone};
}

// Also gives the format of its texels.
cudaResourceDesc as_runtime_resource(const CUDA_RESOURCE_DESC& given,
                                     cudaChannelFormatDesc& format) {
  cudaResourceDesc resource = {cudaResourceType(given.resType), {}};
  const auto& [memory, name, count, width, height, pitch] = given.res.pitch2D;
  format = channels_of(name, count);
  if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
    resource.res.linear = {pointer_to(memory), format, given.res.linear.sizeInBytes};
  } else if (given.resType == CU_RESOURCE_TYPE_PITCH2D) {
    resource.res.pitch2D = {pointer_to(memory), format, width, height, pitch};
  } else if (given.resType == CU_RESOURCE_TYPE_ARRAY) {
    const auto array = resource.res.array.array = cudaArray_t(given.res.array.hArray);
    if (array) format = array->format;
  } else {
    const auto mipmap = resource.res.mipmap.mipmap =
        cudaMipmappedArray_t(given.res.mipmap.hMipmappedArray);
    if (mipmap) format = mipmap->levels[0]->format;
  }
  return resource;
}

}  // namespace

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  if (!shape) return CUDA_ERROR_INVALID_VALUE;
  const cudaChannelFormatDesc format = channels_of(shape->Format, shape->NumChannels);
  return forward(cudaMalloc3DArray, array, &format,
                 cudaExtent{shape->Width, shape->Height, shape->Depth}, shape->Flags);
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  if (!shape) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_ARRAY3D_DESCRIPTOR flat = {shape->Width,  shape->Height,      0,
                                        shape->Format, shape->NumChannels, 0};
  return cuArray3DCreate(array, &flat);
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape,
                                unsigned levels) {
  if (!shape) return CUDA_ERROR_INVALID_VALUE;
  const cudaChannelFormatDesc format = channels_of(shape->Format, shape->NumChannels);
  return forward(cudaMallocMipmappedArray, mipmap, &format,
                 cudaExtent{shape->Width, shape->Height, shape->Depth}, levels, shape->Flags);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray handle) {
  if (!shape || !handle) return CUDA_ERROR_INVALID_VALUE;
  const cudaArray& array = *cudaArray_t(handle);
  const auto* format = std::find_if(kTexelFormats, std::end(kTexelFormats), [&](const auto& each) {
    return each.bits == array.format.x && each.kind == array.format.f;
  });
  *shape = {array.extent.width,
            array.extent.height,
            array.extent.depth,
            format->name,
            unsigned(channel_count(array.format)),
            array.flags};
  return CUDA_SUCCESS;
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR whole;
  if (!shape || cuArray3DGetDescriptor(&whole, array)) return CUDA_ERROR_INVALID_VALUE;
  *shape = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
  return CUDA_SUCCESS;
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* given,
                           const CUDA_TEXTURE_DESC* wanted, const CUDA_RESOURCE_VIEW_DESC* view) {
  if (!given || !wanted) return CUDA_ERROR_INVALID_VALUE;
  cudaChannelFormatDesc format;
  const cudaResourceDesc resource = as_runtime_resource(*given, format);
  cudaTextureDesc sampling = {};
  for (int axis = 0; axis < 3; ++axis)
    sampling.addressMode[axis] = cudaTextureAddressMode(wanted->addressMode[axis]);
  sampling.filterMode = cudaTextureFilterMode(wanted->filterMode);
  const bool is_normalised = !(wanted->flags & CU_TRSF_READ_AS_INTEGER) && format.x < 32 &&
                             format.f != cudaChannelFormatKindFloat;
  sampling.readMode = is_normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.sRGB = wanted->flags & CU_TRSF_SRGB;
  sampling.seamlessCubemap = wanted->flags & CU_TRSF_SEAMLESS_CUBEMAP;
  sampling.normalizedCoords = bool(wanted->flags & CU_TRSF_NORMALIZED_COORDINATES);
  std::copy_n(wanted->borderColor, 4, sampling.borderColor);
  sampling.maxAnisotropy = wanted->maxAnisotropy;
  sampling.mipmapFilterMode = cudaTextureFilterMode(wanted->mipmapFilterMode);
  sampling.mipmapLevelBias = wanted->mipmapLevelBias;
  sampling.minMipmapLevelClamp = wanted->minMipmapLevelClamp;
  sampling.maxMipmapLevelClamp = wanted->maxMipmapLevelClamp;
  return forward(cudaCreateTextureObject, texture, &resource, &sampling, view);
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* given) {
  if (!given) return CUDA_ERROR_INVALID_VALUE;
  cudaChannelFormatDesc format;
  const cudaResourceDesc resource = as_runtime_resource(*given, format);
  return forward(cudaCreateSurfaceObject, surface, &resource);
}
