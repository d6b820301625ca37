// Texture and surface objects. Each is a record in device memory, which kernels sample through.
#include <climits>

#include "streams/operation.h"
#include "api/texture_array.h"
#include "memory/images.h"
#include "memory/transfer.h"

namespace {

using __coclpy::Image;
using __coclpy::Texture;

Image image_of(const cudaArray& array) {
  return {reinterpret_cast<uintptr_t>(array.data),
          array.row_bytes(),
          array.row_bytes() * array.rows(),
          {int(array.extent.width), int(array.rows()), int(array.slices())}};
}

cudaError_t set_texel_format(Texture& texture, const cudaChannelFormatDesc& format) {
  texture.channel_count = coclpy::channel_count(format);
  texture.channel_bytes = format.x / 8;
  texture.kind = format.f;
  return texture.channel_count ? cudaSuccess : cudaErrorInvalidChannelDescriptor;
}

cudaError_t view_arrays(Texture& texture, const std::vector<cudaArray_t>& levels) {
  if (!levels[0]) return cudaErrorInvalidResourceHandle;
  for (cudaArray_t level : levels) texture.level[texture.level_count++] = image_of(*level);
  return set_texel_format(texture, levels[0]->format);
}

cudaError_t view_memory(Texture& texture, void* start, size_t width, size_t height, size_t pitch) {
  const size_t texel_bytes = texture.channel_count * texture.channel_bytes;
  const auto address = reinterpret_cast<uintptr_t>(start);
  cudaPointerAttributes attributes;
  if (cudaError_t error = cudaPointerGetAttributes(&attributes, start)) return error;
  if (attributes.type == cudaMemoryTypeUnregistered || address % texel_bytes != 0 ||
      std::max(width, height) > INT_MAX || width * texel_bytes > pitch ||
      (height > 1 && pitch % texel_bytes != 0))
    return cudaErrorInvalidValue;
  texture.level[texture.level_count++] = {address, pitch, 0, {int(width), int(height), 1}};
  return cudaSuccess;
}

cudaError_t view_resource(Texture& texture, const cudaResourceDesc& resource) {
  texture.resource = resource;
  switch (resource.resType) {
    case cudaResourceTypeArray:
      return view_arrays(texture, {resource.res.array.array});
    case cudaResourceTypeMipmappedArray:
      if (!resource.res.mipmap.mipmap) return cudaErrorInvalidResourceHandle;
      return view_arrays(texture, resource.res.mipmap.mipmap->levels);
    case cudaResourceTypeLinear: {
      const auto& run = resource.res.linear;
      if (cudaError_t error = set_texel_format(texture, run.desc)) return error;
      const size_t width = run.sizeInBytes / (texture.channel_count * texture.channel_bytes);
      return view_memory(texture, run.devPtr, width, 1, run.sizeInBytes);
    }
    case cudaResourceTypePitch2D: {
      const auto& rows = resource.res.pitch2D;
      if (cudaError_t error = set_texel_format(texture, rows.desc)) return error;
      if (rows.width == 0 || rows.height == 0) return cudaErrorInvalidValue;
      return view_memory(texture, rows.devPtr, rows.width, rows.height, rows.pitchInBytes);
    }
  }
  return cudaErrorInvalidValue;
}

cudaError_t set_sampling(Texture& texture, const cudaTextureDesc& sampling) {
  const bool floats = texture.kind == cudaChannelFormatKindFloat;
  const bool normalises = sampling.readMode == cudaReadModeNormalizedFloat;
  const bool filters = sampling.filterMode == cudaFilterModeLinear &&
                       texture.resource.resType != cudaResourceTypeLinear;
  if (sampling.sRGB || sampling.seamlessCubemap) return cudaErrorNotSupported;
  if (normalises && texture.channel_bytes == 4) return cudaErrorInvalidNormSetting;
  if (filters && !floats && !normalises) return cudaErrorInvalidFilterSetting;
  texture.sampling = sampling;
  const bool is_signed = texture.kind == cudaChannelFormatKindSigned;
  if (normalises && !floats)
    texture.full_scale = (1 << (8 * texture.channel_bytes - is_signed)) - 1;
  for (int c = 0; c < texture.channel_count; ++c) {
    const float given = sampling.borderColor[c];
    const float scaled = std::clamp(given, is_signed ? -1.0f : 0.0f, 1.0f) * texture.full_scale;
    texture.border[c] = texture.full_scale ? scaled : given;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    const bool applies = sampling.normalizedCoords || mode == cudaAddressModeBorder;
    texture.address_mode[axis] = applies ? mode : cudaAddressModeClamp;
  }
  return cudaSuccess;
}

// Records go through no stream, since they may be made and read while one is captured.
cudaError_t upload_texture(unsigned long long* object, const Texture& texture, bool is_surface) {
  using namespace coclpy;
  return api([&] {
    Device& device = current_device();
    Allocation& record = allocate_or_wait(device, MemoryKind::Device, sizeof texture);
    *object = record.address;
    if (!is_surface)
      record.texture = ImageTexture::of(device, texture);
    else if (const Allocation* array = find_allocation(texture.level[0].address); array && array->image)
      array->image->is_refused = true;
    initialise_memory(device, *object, sizeof texture,
                      {reinterpret_cast<const char*>(&texture), sizeof texture});
  });
}

template <class Field>
cudaError_t download_field(Field* field, unsigned long long object, size_t offset) {
  using namespace coclpy;
  return api([&] {
    const Allocation* record = find_range(object, sizeof(Texture));
    require(record && record->is_on_device());
    read_memory(*record->device, &output(field), object + offset, sizeof *field);
  });
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  if (!object || !resource || !sampling) return coclpyRecordError(cudaErrorInvalidValue);
  if (view) return coclpyRecordError(cudaErrorNotSupported);
  Texture texture{};
  if (cudaError_t error = view_resource(texture, *resource)) return coclpyRecordError(error);
  if (cudaError_t error = set_sampling(texture, *sampling)) return coclpyRecordError(error);
  return upload_texture(object, texture, false);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  if (!object || !resource || resource->resType != cudaResourceTypeArray)
    return coclpyRecordError(cudaErrorInvalidValue);
  Texture texture{};
  if (cudaError_t error = view_resource(texture, *resource)) return coclpyRecordError(error);
  return upload_texture(object, texture, true);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return cudaFree(reinterpret_cast<void*>(object));
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return cudaDestroyTextureObject(object);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return download_field(resource, object, offsetof(Texture, resource));
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object) {
  return download_field(sampling, object, offsetof(Texture, sampling));
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t object) {
  return cudaGetTextureObjectResourceDesc(resource, object);
}
