// CuPy's raw kernels include this for float16.
#include "float16.cuh"
