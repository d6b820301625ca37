"""A kernel changes a __device__ function pointer; a template kernel of the module must call the new target."""

import numpy as np

import coclpy

module = coclpy.jit("""
__device__ float add_one(float x) { return x + 1; }
__device__ float add_two(float x) { return x + 2; }
__device__ float (*operation)(float) = add_one;
__global__ void choose() { operation = add_two; }
__global__ void plain(float* x) { *x = operation(*x); }
template <class T> __global__ void generic(T* x) { *x = operation(*x); }
""")
module.choose[1, 1]()
a, b = np.zeros((2, 1), np.float32)
module.plain[1, 1](a)
module["generic<float>"][1, 1](b)
print(a, b)
assert a[0] == b[0] == 2
