// CCCL has its own paths for clang, and under this macro would use nvcc's extensions.
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
