// Everything that a CUDA source sees without asking. Plain C and C++ get the host's part.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "host_defines.h"
#include "vector_functions.h"
#include "vector_types.h"

#if defined(__CUDA__)
#include "device_launch_parameters.h"
#include "coclpy/atomics.h"
#include "coclpy/warp.h"

// nvcc includes these, and programs rely on it.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <new>

#if __has_include("coclpy/device_reports.h")
#include "coclpy/device_reports.h"
#endif
#endif

#if __has_include("cuda_runtime_api.h")
#include "cuda_runtime_api.h"
#endif

#if defined(__cplusplus) && __has_include("coclpy/runtime_templates.h")
#include "coclpy/runtime_templates.h"
#endif

#endif
