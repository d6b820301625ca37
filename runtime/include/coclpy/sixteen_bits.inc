// The API that half and bfloat16 share, under names that differ by one word.
//
// cuda_fp16.h and cuda_bf16.h each include this once, after defining:
//   __COCLPY_TYPE(suffix)          the type's name, followed by `suffix`
//   __COCLPY_NAME(prefix, suffix)  a function's name, around the word for the format
//   __COCLPY_BROADCAST             the function that makes a pair of one value
//   __COCLPY_FORMAT                a format of small_formats.h
//   __COCLPY_WITH_*                whether the program leaves conversions and operators on

typedef struct __align__(2) { unsigned short x; } __COCLPY_TYPE(_raw);
typedef struct __align__(4) { unsigned short x, y; } __COCLPY_TYPE(2_raw);

#ifdef __cplusplus
extern "C++" {

#include "small_formats.h"

// Short names for the two files below. A program's own macros of these names come back afterwards.
#pragma push_macro("ONE")
#undef ONE
#pragma push_macro("TWO")
#undef TWO
#pragma push_macro("RAW_ONE")
#undef RAW_ONE
#pragma push_macro("RAW_TWO")
#undef RAW_TWO
#pragma push_macro("FORMAT")
#undef FORMAT
#pragma push_macro("NAME")
#undef NAME
#pragma push_macro("HOST_DEVICE")
#undef HOST_DEVICE
#pragma push_macro("BITS")
#undef BITS
#pragma push_macro("AS_ONE")
#undef AS_ONE
#pragma push_macro("AS_TWO")
#undef AS_TWO
#pragma push_macro("WIDEN")
#undef WIDEN
#pragma push_macro("NARROW")
#undef NARROW

#define ONE __COCLPY_TYPE()
#define TWO __COCLPY_TYPE(2)
#define RAW_ONE __COCLPY_TYPE(_raw)
#define RAW_TWO __COCLPY_TYPE(2_raw)
#define FORMAT __COCLPY_FORMAT
#define NAME __COCLPY_NAME
#define HOST_DEVICE __COCLPY_HOST_DEVICE
#define BITS __coclpy::bits_of
#define AS_ONE(bits) ONE(RAW_ONE{(unsigned short)(bits)})
#define AS_TWO(bits) __coclpy::bit_cast<TWO>((unsigned)(bits))
#define WIDEN __coclpy::widen
#define NARROW(x) AS_ONE(FORMAT::narrow(x))

#include "sixteen_bit_types.inc"
#include "sixteen_bit_math.inc"

#pragma pop_macro("ONE")
#pragma pop_macro("TWO")
#pragma pop_macro("RAW_ONE")
#pragma pop_macro("RAW_TWO")
#pragma pop_macro("FORMAT")
#pragma pop_macro("NAME")
#pragma pop_macro("HOST_DEVICE")
#pragma pop_macro("BITS")
#pragma pop_macro("AS_ONE")
#pragma pop_macro("AS_TWO")
#pragma pop_macro("WIDEN")
#pragma pop_macro("NARROW")

}  // extern "C++"
#endif

#undef __COCLPY_WITH_PAIR_OPERATORS
#undef __COCLPY_WITH_OPERATORS
#undef __COCLPY_WITH_CONVERSIONS
#undef __COCLPY_FORMAT
#undef __COCLPY_BROADCAST
#undef __COCLPY_NAME
#undef __COCLPY_TYPE
