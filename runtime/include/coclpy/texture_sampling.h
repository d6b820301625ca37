// A texture unit in software: addressing, format conversion and filtering.
#pragma once
#pragma clang system_header

#include "../channel_descriptor.h"
#include "math_overloads.h"
#include "texture_layout.h"

__COCLPY_PURE float __coclpy_half_to_float(unsigned short);
// `shape` is 8 for each axis and 1 for each channel.
__COCLPY_PURE bool __coclpy_has_image(unsigned long long object, int shape);
__COCLPY_PURE float __coclpy_image_channel(unsigned long long object, float x, float y, float z, unsigned channel);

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

template <class T>
__COCLPY_DEVICE bool is_filtered(cudaTextureFilterMode mode) {
  return __is_same(typename Channels<T>::Element, float) && mode == cudaFilterModeLinear;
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

// A normalised coordinate in 512ths of a texel. The hardware first rounds it down to fixed point.
__COCLPY_DEVICE int scale_coordinate(float x, int size, cudaTextureAddressMode mode) {
  const int one = size > 8192 ? 1 << 22 : 1 << 21;
  const int period = mode == cudaAddressModeWrap     ? one
                     : mode == cudaAddressModeMirror ? 2 * one
                                                     : 0;
  x = period ? x - 2 * truncf(0.5f * x) : x < -2 ? -2 : x > 2 ? 2 : x;
  return (long long)(__float2int_rd(x * one) & (period - 1)) * size >> (size > 8192 ? 13 : 12);
}

__COCLPY_DEVICE Span span_of(const Texture& texture, const Image& image, int axis, float x,
                             bool linear) {
  const int size = image.size[axis];
  const cudaTextureAddressMode mode = texture.address_mode[axis];
  const int fine = texture.sampling.normalizedCoords ? scale_coordinate(x, size, mode)
                                                     : __float2int_rd(512 * x);
  const int position = linear ? (fine >> 1) + (fine & 1) - 128 : fine >> 1, index = position >> 8;
  const int first = address_index(index, size, mode), second = address_index(index + 1, size, mode);
  return {first, second, mode == cudaAddressModeClamp && first == second ? 0 : position & 255};
}

// A corner's part of `whole`. The hardware splits that along z, x and y, rounding each time.
__COCLPY_DEVICE int corner_weight(int whole, int x, int y, int z, bool right, bool down,
                                  bool back) {
  const int behind = (whole * z + 128) >> 8, slice = back ? behind : whole - behind;
  const int slice_right = (slice * x + 128) >> 8,
            column = right ? slice_right : slice - slice_right;
  const int rounded = (column * (right ? y : 256 - y) + 128) >> 8;
  return right == down ? rounded : column - rounded;
}

// The texels around a point in one image. Images of fewer than three axes are taken from `slice`.
template <int count, int axes>
class Neighbourhood {
 public:
  __COCLPY_DEVICE Neighbourhood(const Texture& texture, int level, bool linear, float x, float y,
                                float z, int slice)
      : texture_(texture), image_(texture.level[level]), linear_(linear) {
    // The hardware samples a line as a plane at y = 0, where filtering blends in any border.
    const bool planar = axes > 1 || texture.address_mode[1] == cudaAddressModeBorder;
    slice = min((unsigned)slice, image_.size[2] - 1u);
    u_ = span_of(texture, image_, 0, x, linear);
    v_ = planar ? span_of(texture, image_, 1, y, linear) : Span{0, 0, 0};
    w_ = axes > 2 ? span_of(texture, image_, 2, z, linear) : Span{slice, slice, 0};
  }

  __COCLPY_DEVICE Texel<count> corner(bool right, bool down, bool back) const {
    return read_texel<count>(texture_, image_, right ? u_.second : u_.first,
                             down ? v_.second : v_.first, back ? w_.second : w_.first);
  }

  // Adds `share` 256ths of the filtered value to `sum`.
  __COCLPY_DEVICE void blend_into(float* sum, int share) const {
#pragma nounroll
    for (int index = 0; index < (!linear_ ? 1 : axes > 2 ? 8 : 4); ++index) {
      const bool right = index & 1, down = index & 2, back = index & 4;
      const int weight =
          linear_ ? corner_weight(share, u_.weight, v_.weight, w_.weight, right, down, back)
                  : share;
      if (weight == 0) continue;
      const Texel<count> texel = corner(right, down, back);
#pragma unroll
      for (int c = 0; c < count; ++c)
        sum[c] = fmaf(weight * 0x1p-8f, __uint_as_float(texel.channel[c]), sum[c]);
    }
  }

 private:
  const Texture& texture_;
  const Image& image_;
  const bool linear_;
  Span u_, v_, w_;
};

// Samples `level`, blended with `next_share` 256ths of the one after it.
template <class T, int axes>
__COCLPY_DEVICE T sample_levels(const Texture& texture, int level, int next_share, float x, float y,
                                float z, int slice) {
  const int count = Channels<T>::count;
  const bool linear = is_filtered<T>(texture.sampling.filterMode);
  const Neighbourhood<count, axes> near(texture, level, linear, x, y, z, slice);
  if (!linear && next_share == 0)
    return texel_as<T>(normalise(texture, near.corner(false, false, false), false));
  float sum[count] = {};
  near.blend_into(sum, 256 - next_share);
  if (next_share != 0)
    Neighbourhood<count, axes>(texture, level + 1, linear, x, y, z, slice)
        .blend_into(sum, next_share);
  return texel_as<T>(normalise(texture, __builtin_bit_cast(Texel<count>, sum), true));
}

// The same sum for floats that all lie inside the image, where no address mode matters.
template <class T, int axes>
__COCLPY_DEVICE bool blend_inside(const Texture& texture, const float (&point)[3], int slice, T& result) {
  enum { count = Channels<T>::count };
  const Image image = texture.level[0];
  bool is_inside = (texture.sampling.filterMode == cudaFilterModeLinear) & (texture.channel_count == count) &
                   (texture.channel_bytes == 4) & (texture.kind == cudaChannelFormatKindFloat) &
                   (image.slice_bytes * image.size[2] < 1ull << 32) & ((unsigned)slice < image.size[2]);
  int position[3] = {0, 0, slice << 8};
#pragma unroll
  for (int axis = 0; axis < axes; ++axis) {
    const int size = image.size[axis];
    const int fine = texture.sampling.normalizedCoords ? scale_coordinate(point[axis], size, texture.address_mode[axis])
                                                       : __float2int_rd(512 * point[axis]);
    position[axis] = (int)(fine - 255u) >> 1;
    is_inside &= (unsigned)position[axis] < (size - 1u) << 8;
  }
  if (!is_inside) return false;
  const unsigned row = image.row_bytes, plane = image.slice_bytes;
  const unsigned first = (position[2] >> 8) * plane + (position[1] >> 8) * row + (position[0] >> 8) * 4 * count;
  const int x = position[0] & 255, y = position[1] & 255, z = position[2] & 255;
  float sum[count] = {};
#pragma unroll
  for (int index = 0; index < 1 << axes; ++index) {
    const bool right = index & 1, down = index & 2, back = index & 4;
    const int both = (x * y + 128) >> 8;  // In a plane, the four roundings come to this one.
    const int weight = axes > 2 ? corner_weight(256, x, y, z, right, down, back)
                       : right  ? (down ? both : x - both)
                                : (down ? y - both : 256 - x - y + both);
    const T texel = in_global_memory<const T>(image.address + (first + down * row + back * plane))[right];
    const Texel<count> bits = __builtin_bit_cast(Texel<count>, texel);
#pragma unroll
    for (int c = 0; c < count; ++c)
      sum[c] = weight ? fmaf(weight * 0x1p-8f, __uint_as_float(bits.channel[c]), sum[c]) : sum[c];
  }
  result = __builtin_bit_cast(T, sum);
  return true;
}

template <class T, int axes>
__COCLPY_DEVICE T sample(cudaTextureObject_t object, float x, float y, float z, int slice) {
  if constexpr (axes > 1 && __is_same(typename Channels<T>::Element, float)) {
    enum { count = Channels<T>::count };
    if (__coclpy_has_image(object, 8 * axes + count)) {
      float channels[count];
#pragma unroll
      for (int c = 0; c < count; ++c) channels[c] = __coclpy_image_channel(object, x, y, z, c);
      return __builtin_bit_cast(T, channels);
    }
    T blended;
    if (blend_inside<T, axes>(texture_of(object), {x, y, z}, slice, blended)) return blended;
  }
  return sample_levels<T, axes>(texture_of(object), 0, 0, x, y, z, slice);
}

template <class T, int axes>
__COCLPY_DEVICE T sample(cudaTextureObject_t object, float x, float y, float z, int slice,
                         float detail) {
  const Texture& texture = texture_of(object);
  const cudaTextureDesc& sampling = texture.sampling;
  detail = min(max(detail + sampling.mipmapLevelBias, sampling.minMipmapLevelClamp),
               sampling.maxMipmapLevelClamp);
  int fixed = (int)(256 * min(max(detail, 0.0f), texture.level_count - 1.0f));
  if (!is_filtered<T>(sampling.mipmapFilterMode)) fixed = (fixed + 128) & ~255;
  return sample_levels<T, axes>(texture, fixed >> 8, fixed & 255, x, y, z, slice);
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
