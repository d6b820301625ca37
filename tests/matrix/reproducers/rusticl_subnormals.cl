// With x[0] = 1, the smallest subnormal, Rusticl 26.2 leaves 0 in x[1] and x[2] for 0x1a3504f3 and 2.
__kernel void reproduce(__global float *x) {
    x[1] = sqrt(x[0]);
    x[2] = x[0] + x[0];
}
