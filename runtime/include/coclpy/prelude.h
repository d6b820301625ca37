// What every CUDA source starts with. The compiler driver precompiles it.
#include <cuda_runtime.h>
