// With x[0] = 1, Rusticl 26.2 leaves 0 in x[1], where 2^-140 is the subnormal 0x200.
__kernel void reproduce(__global int *x) { x[1] = as_int(ldexp((float)x[0], -140)); }
