// cudaCreateChannelDesc<T>(): the format of a texel's type.
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "texture_types.h"
#include "vector_types.h"

#ifdef __cplusplus

namespace __coclpy {

// The channels of a texel's type.
template <class T>
struct Channels {
  typedef T Element;
  enum { count = 1 };
};
#define __COCLPY_CHANNELS_OF(vector, T, number) \
  template <>                                   \
  struct Channels<vector##number> {             \
    typedef T Element;                          \
    enum { count = number };                    \
  };
#define __COCLPY_CHANNELS(vector, T) \
  __COCLPY_CHANNELS_OF(vector, T, 1) \
  __COCLPY_CHANNELS_OF(vector, T, 2) __COCLPY_CHANNELS_OF(vector, T, 4)
__COCLPY_VECTOR_FAMILIES(__COCLPY_CHANNELS)
#undef __COCLPY_CHANNELS
#undef __COCLPY_CHANNELS_OF

template <class T>
constexpr cudaChannelFormatKind kind_of(const T*) { return cudaChannelFormatKindNone; }
#define __COCLPY_KIND(T, kind) \
  constexpr cudaChannelFormatKind kind_of(const T*) { return kind; }
#define __COCLPY_INTEGER_KINDS(T)                      \
  __COCLPY_KIND(signed T, cudaChannelFormatKindSigned) \
  __COCLPY_KIND(unsigned T, cudaChannelFormatKindUnsigned)
__COCLPY_INTEGER_KINDS(char) __COCLPY_INTEGER_KINDS(short) __COCLPY_INTEGER_KINDS(int)
__COCLPY_KIND(char, (char)-1 < 1 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__COCLPY_KIND(float, cudaChannelFormatKindFloat)
#undef __COCLPY_INTEGER_KINDS
#undef __COCLPY_KIND

inline cudaChannelFormatDesc channel_format(int count, int bits, cudaChannelFormatKind kind) {
  if (kind == cudaChannelFormatKindNone) bits = 0;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

}  // namespace __coclpy

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef typename __coclpy::Channels<T>::Element Element;
  return __coclpy::channel_format(__coclpy::Channels<T>::count, 8 * sizeof(Element),
                                  __coclpy::kind_of((const Element*)nullptr));
}

#define __COCLPY_HALF_FORMAT(suffix, count)                                 \
  inline cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() {        \
    return __coclpy::channel_format(count, 16, cudaChannelFormatKindFloat); \
  }
__COCLPY_HALF_FORMAT(, 1)
__COCLPY_HALF_FORMAT(1, 1)
__COCLPY_HALF_FORMAT(2, 2)
__COCLPY_HALF_FORMAT(4, 4)
#undef __COCLPY_HALF_FORMAT

#endif
#endif
