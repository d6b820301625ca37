// complex<float> and complex<double>, where CuPy's kernels look for them.
#ifndef __COCLPY_CUPY_COMPLEX_CUH__
#define __COCLPY_CUPY_COMPLEX_CUH__

#include "../coclpy/complex.h"

using namespace __coclpy_complex;

namespace thrust {
using namespace ::__coclpy_complex;
}

#endif
