// make_char1 to make_double4.
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __COCLPY_VECTOR_MAKER(type, parameters, ...) \
  __COCLPY_HOST_DEVICE type make_##type parameters { \
    type __made = {__VA_ARGS__};                     \
    return __made;                                   \
  }
#define __COCLPY_VECTOR_MAKERS(name, T)                    \
  __COCLPY_VECTOR_MAKER(name##1, (T x), x)                 \
  __COCLPY_VECTOR_MAKER(name##2, (T x, T y), x, y)         \
  __COCLPY_VECTOR_MAKER(name##3, (T x, T y, T z), x, y, z) \
  __COCLPY_VECTOR_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)
__COCLPY_VECTOR_FAMILIES(__COCLPY_VECTOR_MAKERS)
#undef __COCLPY_VECTOR_MAKERS
#undef __COCLPY_VECTOR_MAKER

#endif
