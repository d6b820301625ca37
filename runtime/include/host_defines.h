// CUDA's qualifiers. In plain C and C++ they mean nothing, so that shared headers compile anywhere.
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__CUDA__)

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#ifndef __shared__
#define __shared__ __attribute__((shared))
#endif
#ifndef __managed__
#define __managed__ __attribute__((device, section("coclpy_managed")))
#endif
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// Without debug information of their own, our functions leave the caller's line on what they do.
#define __COCLPY_INLINE inline __attribute__((always_inline, nodebug))
// Declarations of the compiler's intrinsics: without effects, with effects, and where threads meet.
#define __COCLPY_PURE extern "C" __device__ __attribute__((const, nothrow))
#define __COCLPY_EFFECT extern "C" __device__ __attribute__((nothrow))
#define __COCLPY_MEETING extern "C" __device__ __attribute__((convergent, nomerge, nothrow))

#else

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __global__
#define __constant__
#define __shared__
#define __managed__
#define __launch_bounds__(...)
#ifdef __cplusplus
#define __COCLPY_INLINE inline
#else
#define __COCLPY_INLINE static __inline__
#endif

#endif

#define __COCLPY_DEVICE __device__ __COCLPY_INLINE
#define __COCLPY_HOST_DEVICE __host__ __device__ __COCLPY_INLINE

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)

// Hints that change no result.
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(count)
#define __device_builtin__
#define __cudart_builtin__

#ifndef CUDARTAPI
#define CUDARTAPI
#endif
#ifndef CUDART_CB
#define CUDART_CB
#endif

#endif
