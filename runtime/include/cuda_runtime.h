// Everything that a CUDA source sees without asking. Plain C and C++ get the host's part.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#ifdef __CUDACC_RTC__
#include "coclpy/freestanding.h"
#endif
#include "host_defines.h"
#include "vector_functions.h"
#include "vector_types.h"

#if defined(__CUDA__)
// First, because its overloads have to precede the C++ library's.
#include "coclpy/c_library.h"

#include "coclpy/atomics.h"
#include "coclpy/ordered_atomics.h"
#include "coclpy/device_reports.h"
#include "coclpy/integer_intrinsics.h"
#include "coclpy/lambda_traits.h"
#include "coclpy/memory_intrinsics.h"
#include "coclpy/repairs.h"
#include "coclpy/simd_intrinsics.h"
#include "coclpy/textures.h"
#include "coclpy/warp.h"
#include "device_launch_parameters.h"
#endif

#include "cuda_device_runtime_api.h"
#include "cuda_runtime_api.h"

// Libraries expect clang to have included cuda.h, and read the compiler's version from this.
#if defined(__CUDA__) && !defined(CUDA_VERSION)
#define CUDA_VERSION CUDART_VERSION
#endif

#if defined(__cplusplus)
#include "channel_descriptor.h"
#include "coclpy/runtime_templates.h"
#endif

#endif
