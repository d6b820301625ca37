// A part of cuda_runtime.h that programs also include by this name.
#include "cuda_runtime.h"
