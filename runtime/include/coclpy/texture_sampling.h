// A texture unit in software: addressing, format conversion and filtering.
#pragma once
#pragma clang system_header

#include "../channel_descriptor.h"
#include "math_overloads.h"
#include "texture_layout.h"

__COCLPY_PURE float __coclpy_half_to_float(unsigned short);

namespace __coclpy {

// Naming the address space saves the compiler from finding it at run time.
template <class T>
__COCLPY_DEVICE T* in_global_memory(unsigned long long address) {
  return (T*)(__attribute__((address_space(1))) T*)address;
}

__COCLPY_DEVICE const Texture& texture_of(unsigned long long object) {
  return *in_global_memory<const Texture>(object);
}

// Up to four channels as the 32 bits of a float or an integer, whichever the format reads as.
template <int count>
struct Texel {
  unsigned channel[count];
};

template <class T>
__COCLPY_DEVICE T texel_as(const Texel<Channels<T>::count>& texel) {
  typedef typename Channels<T>::Element Element;
  static_assert(__is_arithmetic(Element) && sizeof(Element) <= 4, "no texture has this type");
  Element elements[Channels<T>::count];
#pragma unroll
  for (int c = 0; c < Channels<T>::count; ++c)
    elements[c] = __is_same(Element, float) ? (Element)__uint_as_float(texel.channel[c])
                                            : (Element)texel.channel[c];
  return __builtin_bit_cast(T, elements);
}

// A normalised integer is read as a float of its own value, and scaled after filtering.
__COCLPY_DEVICE unsigned read_channel(const Texture& texture, unsigned long long texel, int c) {
  if (c >= texture.channel_count) return 0;
  if (texture.channel_bytes == 4) return in_global_memory<const unsigned>(texel)[c];
  const int top = texture.channel_bytes == 2 ? 0x8000 : 0x80;
  const int bits = texture.channel_bytes == 2 ? in_global_memory<const unsigned short>(texel)[c]
                                              : in_global_memory<const unsigned char>(texel)[c];
  if (texture.kind == cudaChannelFormatKindFloat)
    return __float_as_uint(__coclpy_half_to_float(bits));
  const int value = texture.kind == cudaChannelFormatKindSigned ? (bits ^ top) - top : bits;
  return texture.full_scale ? __float_as_uint(value) : value;
}

// Scales a normalised texel. The hardware filters those to 16 bits.
template <int count>
__COCLPY_DEVICE Texel<count> normalise(const Texture& texture, Texel<count> texel, bool filtered) {
  if (!texture.full_scale) return texel;
  const float full = texture.full_scale;
  const float steps = !filtered                                     ? full
                      : texture.kind == cudaChannelFormatKindSigned ? 32767
                                                                    : 65535;
#pragma unroll
  for (int c = 0; c < count; ++c) {
    const float step =
        floorf(fmaf(__uint_as_float(texel.channel[c]), __fdiv_rn(steps, full), 0.5f));
    texel.channel[c] = __float_as_uint(max(__fdiv_rn(step, steps), -1.0f));
  }
  return texel;
}

// The texel at a place, where a negative coordinate means the border.
template <int count>
__COCLPY_DEVICE Texel<count> read_texel(const Texture& texture, const Image& image, int x, int y,
                                        int z, int first_channel = 0) {
  const unsigned long long address =
      image.address + (unsigned)z * image.slice_bytes + (unsigned)y * image.row_bytes +
      (unsigned long long)(unsigned)x * (texture.channel_count * texture.channel_bytes);
  Texel<count> texel;
#pragma unroll
  for (int i = 0, c = first_channel; i < count; ++i, ++c)
    texel.channel[i] =
        (x | y | z) < 0 ? __float_as_uint(texture.border[c]) : read_channel(texture, address, c);
  return texel;
}

// The two texels around a coordinate, and the second's share in 256ths.
struct Span {
  int first, second, weight;
};

// An index at most one period outside the image, brought inside it or to -1 for the border.
__COCLPY_DEVICE int address_index(int index, int size, cudaTextureAddressMode mode) {
  if ((unsigned)index < (unsigned)size) return index;
  if (mode == cudaAddressModeBorder) return -1;
  if (mode == cudaAddressModeWrap) return index < 0 ? index + size : index - size;
  if (mode == cudaAddressModeMirror && index >= size) return max(2 * size - 1 - index, 0);
  return index < 0 ? 0 : size - 1;
}

__COCLPY_DEVICE Span span_of(const Texture& texture, const Image& image, int axis, float x,
                             bool linear) {
  const int size = image.size[axis];
  const cudaTextureAddressMode mode = texture.address_mode[axis];
  if (mode == cudaAddressModeWrap) x -= floorf(x);
  if (mode == cudaAddressModeMirror) x -= 2 * floorf(0.5f * x);
  if (texture.sampling.normalizedCoords) x *= size;
  x = isnan(x) ? 0 : min(max(x, -2.0f), 2.0f * size + 2);
  const float whole = floorf(x);
  // The hardware keeps eight bits of the fraction.
  const int fraction = linear ? (int)fmaf(x - whole, 256, 0.5f) - 128 : 0;
  const int index = (int)whole + (fraction >> 8);
  return {address_index(index, size, mode), address_index(index + 1, size, mode), fraction & 255};
}

// A corner's weight in 256ths. The hardware splits the whole along z, x and y, rounding each time.
__COCLPY_DEVICE int corner_weight(int x, int y, int z, bool right, bool down, bool back) {
  const int slice = back ? z : 256 - z, slice_right = (slice * x + 128) >> 8;
  const int column = right ? slice_right : slice - slice_right;
  const int rounded = (column * (right ? y : 256 - y) + 128) >> 8;
  return right == down ? rounded : column - rounded;
}

// Samples the first `axes` coordinates. Images of fewer than three are taken from `slice`.
template <int count, int axes>
__COCLPY_DEVICE Texel<count> sample_level(const Texture& texture, int level, bool may_filter,
                                          float x, float y, float z, int slice) {
  const Image& image = texture.level[level];
  const bool linear = may_filter && texture.sampling.filterMode == cudaFilterModeLinear;
  slice = min((unsigned)slice, image.size[2] - 1u);
  const Span u = span_of(texture, image, 0, x, linear);
  // The hardware samples a line as a plane at y = 0, where filtering blends in any border.
  const bool planar = axes > 1 || texture.address_mode[1] == cudaAddressModeBorder;
  const Span v = planar ? span_of(texture, image, 1, y, linear) : Span{0, 0, 0};
  const Span w = axes > 2 ? span_of(texture, image, 2, z, linear) : Span{slice, slice, 0};
  if (!linear)
    return normalise(texture, read_texel<count>(texture, image, u.first, v.first, w.first), false);

  float sum[count] = {};
#pragma nounroll
  for (int corner = 0; corner < (axes > 2 ? 8 : 4); ++corner) {
    const bool right = corner & 1, down = corner & 2, back = corner & 4;
    const int weight = corner_weight(u.weight, v.weight, w.weight, right, down, back);
    if (weight == 0) continue;
    const Texel<count> texel =
        read_texel<count>(texture, image, right ? u.second : u.first, down ? v.second : v.first,
                          back ? w.second : w.first);
#pragma unroll
    for (int c = 0; c < count; ++c)
      sum[c] = fmaf(weight * 0x1p-8f, __uint_as_float(texel.channel[c]), sum[c]);
  }
  return normalise(texture, __builtin_bit_cast(Texel<count>, sum), true);
}

template <class T, int axes>
__COCLPY_DEVICE T sample(cudaTextureObject_t object, float x, float y, float z, int slice) {
  const bool may_filter = __is_same(typename Channels<T>::Element, float);
  return texel_as<T>(
      sample_level<Channels<T>::count, axes>(texture_of(object), 0, may_filter, x, y, z, slice));
}

template <class T, int axes>
__COCLPY_DEVICE T sample(cudaTextureObject_t object, float x, float y, float z, int slice,
                         float detail) {
  const int count = Channels<T>::count;
  const bool may_filter = __is_same(typename Channels<T>::Element, float);
  const Texture& texture = texture_of(object);
  const cudaTextureDesc& sampling = texture.sampling;
  detail = min(max(detail + sampling.mipmapLevelBias, sampling.minMipmapLevelClamp),
               sampling.maxMipmapLevelClamp);
  const int fixed = (int)(256 * min(max(detail, 0.0f), texture.level_count - 1.0f));
  const bool blend = may_filter && sampling.mipmapFilterMode == cudaFilterModeLinear;
  const int level = (fixed + (blend ? 0 : 128)) >> 8, weight = blend ? fixed & 255 : 0;
  Texel<count> texel = sample_level<count, axes>(texture, level, may_filter, x, y, z, slice);
  if (weight != 0) {
    const Texel<count> next = sample_level<count, axes>(texture, level + 1, true, x, y, z, slice);
#pragma unroll
    for (int c = 0; c < count; ++c)
      texel.channel[c] =
          __float_as_uint(fmaf(weight / 256.0f, __uint_as_float(next.channel[c]),
                               (1 - weight / 256.0f) * __uint_as_float(texel.channel[c])));
  }
  return texel_as<T>(texel);
}

// Samples the face that a direction points at. `Detail` is empty, or the level of detail.
template <class T, class... Detail>
__COCLPY_DEVICE T sample_cube(cudaTextureObject_t object, float x, float y, float z, int layer,
                              Detail... detail) {
  const int axis = fabsf(z) >= max(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x) ? 1 : 0;
  const float major = axis == 2 ? z : axis == 1 ? y : x, sign = major < 0 ? -1 : 1;
  const float s = axis == 2 ? sign * x : axis == 1 ? x : -sign * z, t = axis == 1 ? sign * z : -y;
  const Texture& texture = texture_of(object);
  const float half = texture.sampling.normalizedCoords ? 0.5f : 0.5f * texture.level[0].size[0];
  layer = min((unsigned)layer, texture.level[0].size[2] / 6 - 1u);
  return sample<T, 2>(object, (s / fabsf(major) + 1) * half, (t / fabsf(major) + 1) * half, 0,
                      6 * layer + 2 * axis + (major < 0), detail...);
}

}  // namespace __coclpy
