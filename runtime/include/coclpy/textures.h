// The device's functions on texture objects and surface objects.
#pragma once
#pragma clang system_header

#include "bits.h"
#include "device_reports.h"
#include "texture_sampling.h"

#define __COCLPY_LIST(...) __VA_ARGS__
// Each function also has a form that stores its result.
#define __COCLPY_TEXTURE(name, parameters, arguments, ...)                                     \
  template <class T>                                                                           \
  __COCLPY_DEVICE T name(cudaTextureObject_t object, __COCLPY_LIST parameters) {               \
    __VA_ARGS__;                                                                               \
  }                                                                                            \
  template <class T>                                                                           \
  __COCLPY_DEVICE void name(T* result, cudaTextureObject_t object, __COCLPY_LIST parameters) { \
    *result = name<T>(object, __COCLPY_LIST arguments);                                        \
  }
#define __COCLPY_SAMPLED(name, parameters, arguments, function, ...)                     \
  __COCLPY_TEXTURE(name, parameters, arguments,                                          \
                   return __coclpy::__COCLPY_LIST function(object, __VA_ARGS__))         \
  __COCLPY_TEXTURE(name##Lod, (__COCLPY_LIST parameters, float detail),                  \
                   (__COCLPY_LIST arguments, detail),                                    \
                   return __coclpy::__COCLPY_LIST function(object, __VA_ARGS__, detail)) \
  template <class T, class... Arguments>                                                 \
  COCLPY_MISSING("sampling by gradients; choose a level with " #name "Lod")              \
  __device__ T name##Grad(Arguments...);

__COCLPY_SAMPLED(tex1D, (float x), (x), (sample<T, 1>), x, 0, 0, 0)
__COCLPY_SAMPLED(tex2D, (float x, float y), (x, y), (sample<T, 2>), x, y, 0, 0)
__COCLPY_SAMPLED(tex3D, (float x, float y, float z), (x, y, z), (sample<T, 3>), x, y, z, 0)
__COCLPY_SAMPLED(tex1DLayered, (float x, int layer), (x, layer), (sample<T, 1>), x, 0, 0, layer)
__COCLPY_SAMPLED(tex2DLayered, (float x, float y, int layer), (x, y, layer), (sample<T, 2>), x, y,
                 0, layer)
__COCLPY_SAMPLED(texCubemap, (float x, float y, float z), (x, y, z), (sample_cube<T>), x, y, z, 0)
__COCLPY_SAMPLED(texCubemapLayered, (float x, float y, float z, int layer), (x, y, z, layer),
                 (sample_cube<T>), x, y, z, layer)

__COCLPY_TEXTURE(tex1Dfetch, (int x), (x), {
  using namespace __coclpy;
  const Texture& texture = texture_of(object);
  if (x < 0 || x >= texture.level[0].size[0]) return T();
  const auto texel = read_texel<Channels<T>::count>(texture, texture.level[0], x, 0, 0);
  return texel_as<T>(normalise(texture, texel, false));
})

// One channel of the four texels that linear filtering would blend.
__COCLPY_TEXTURE(tex2Dgather, (float x, float y, int channel = 0), (x, y, channel), {
  using namespace __coclpy;
  const Texture& texture = texture_of(object);
  const Image& image = texture.level[0];
  const Span u = span_of(texture, image, 0, x, true), v = span_of(texture, image, 1, y, true);
  auto at = [&](int column, int row) {
    return read_texel<1>(texture, image, column, row, 0, channel).channel[0];
  };
  const Texel<4> four = {
      {at(u.first, v.second), at(u.second, v.second), at(u.second, v.first), at(u.first, v.first)}};
  return texel_as<T>(normalise(texture, four, false));
})

namespace __coclpy {

// The address of a surface's element, with `x` in bytes, or 0 if it is outside.
__COCLPY_DEVICE unsigned long long surface_address(cudaSurfaceObject_t object, int size, int x,
                                                   int y, int z, cudaSurfaceBoundaryMode mode) {
  const Image& image = texture_of(object).level[0];
  const int column = min(max(x, 0), (int)image.row_bytes - size);
  const int row = min(max(y, 0), image.size[1] - 1), slice = min(max(z, 0), image.size[2] - 1);
  if (mode != cudaBoundaryModeClamp && (column != x || row != y || slice != z)) {
    if (mode == cudaBoundaryModeTrap) __trap();
    return 0;
  }
  return image.address + slice * image.slice_bytes + row * image.row_bytes + column;
}

}  // namespace __coclpy

#define __COCLPY_BOUNDARY cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __COCLPY_SURFACE(name, parameters, arguments, ...)                                \
  __COCLPY_TEXTURE(name##read, (__COCLPY_LIST parameters, __COCLPY_BOUNDARY),             \
                   (__COCLPY_LIST arguments, mode), {                                     \
    const auto address = __coclpy::surface_address(object, sizeof(T), __VA_ARGS__, mode); \
    return address ? *__coclpy::in_global_memory<T>(address) : T();                       \
  })                                                                                      \
  template <class T>                                                                      \
  __COCLPY_DEVICE void name##write(T value, cudaSurfaceObject_t object,                   \
                                   __COCLPY_LIST parameters, __COCLPY_BOUNDARY) {         \
    const auto address = __coclpy::surface_address(object, sizeof(T), __VA_ARGS__, mode); \
    if (address) *__coclpy::in_global_memory<T>(address) = value;                         \
  }
__COCLPY_SURFACE(surf1D, (int x), (x), x, 0, 0)
__COCLPY_SURFACE(surf2D, (int x, int y), (x, y), x, y, 0)
__COCLPY_SURFACE(surf3D, (int x, int y, int z), (x, y, z), x, y, z)
__COCLPY_SURFACE(surf1DLayered, (int x, int layer), (x, layer), x, 0, layer)
__COCLPY_SURFACE(surf2DLayered, (int x, int y, int layer), (x, y, layer), x, y, layer)
__COCLPY_SURFACE(surfCubemap, (int x, int y, int face), (x, y, face), x, y, face)
__COCLPY_SURFACE(surfCubemapLayered, (int x, int y, int face), (x, y, face), x, y, face)

#undef __COCLPY_SURFACE
#undef __COCLPY_BOUNDARY
#undef __COCLPY_SAMPLED
#undef __COCLPY_TEXTURE
#undef __COCLPY_LIST

// CUDA 12 dropped texture references. Macros give old code its message although the reference's
// own declaration fails, and leave the name `texture` free for programs.
#define __COCLPY_TEXTURE_REFERENCE                                                                 \
  _Pragma("GCC error \"coclpy does not support texture references; use cudaCreateTextureObject\"") \
      cudaSuccess
#define cudaBindTexture(...) __COCLPY_TEXTURE_REFERENCE
#define cudaBindTexture2D(...) __COCLPY_TEXTURE_REFERENCE
#define cudaBindTextureToArray(...) __COCLPY_TEXTURE_REFERENCE
