// pycuda::complex<float> and pycuda::complex<double>.
#ifndef __COCLPY_PYCUDA_COMPLEX_HPP__
#define __COCLPY_PYCUDA_COMPLEX_HPP__

#include "coclpy/complex.h"

namespace pycuda {
using namespace ::__coclpy_complex;
}

#endif
