/* Types for what cuGetProcAddress finds, named for the release that gave each call its form. */
#pragma once

#include "cuda.h"

#define COCLPY_CALL(name, since, ...) \
  typedef CUresult (*PFN_##name##_v##since)(__VA_ARGS__), (*PFN_##name)(__VA_ARGS__);
#define COCLPY_SECOND COCLPY_CALL
#define COCLPY_LACKING(name, since) COCLPY_CALL(name, since, COCLPY_ANY_PARAMETERS)
#define COCLPY_LACKING_SECOND COCLPY_LACKING
#include "coclpy/driver_calls.h"
#include "coclpy/lacking_driver_calls.h"
#undef COCLPY_CALL
#undef COCLPY_SECOND
#undef COCLPY_LACKING
#undef COCLPY_LACKING_SECOND
