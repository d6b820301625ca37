/* What the runtime API and the driver API share: the version, linkage and handle types. */
#ifndef COCLPY_API_H
#define COCLPY_API_H

#ifndef __CUDACC_RTC__
#include <stddef.h>
#include <stdint.h>
#endif

#include "stream_calls.h"

#ifdef __cplusplus
#define COCLPY_API extern "C"
#define COCLPY_DEFAULT(value) = value
#else
#define COCLPY_API extern
#define COCLPY_DEFAULT(value)
#endif

/* Marks a call that we lack, so that using it is a build error that gives the reason. */
#if defined(__clang_major__) || __GNUC__ >= 12
#define COCLPY_MISSING(why) __attribute__((unavailable("coclpy does not support " why)))
#else
#define COCLPY_MISSING(why) __attribute__((error("coclpy does not support " why)))
#endif

/* Other libraries declare these tags themselves, and they appear in mangled names. */
struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphNode_st;
struct CUgraphExec_st;
struct CUmemPoolHandle_st;

struct CUuuid_st {
  char bytes[16];
};

#endif
