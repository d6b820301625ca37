#pragma OPENCL FP_CONTRACT OFF

typedef ulong __attribute__((may_alias)) any_ulong;

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef double __attribute__((may_alias)) any_f64;

#define THREAD_INDEX_X ((uint)get_local_id(0))

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
static inline ulong cuda_atomic_add_u64_global(volatile __global ulong *p, ulong value) {
    return atom_add(p, value);
}

// __global__ void roots(int, unsigned long long *count, double *x)
__kernel void roots(int unused, __global any_ulong *count, __global any_f64 *x)
{
    x[THREAD_INDEX_X] = fma(-(sqrt(x[THREAD_INDEX_X])), 2.0, 0.5);
    cuda_atomic_add_u64_global((__global ulong *)count, 1UL);
}
