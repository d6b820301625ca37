// With x[0] = INFINITY and x[1] = -0.0f, Rusticl 22.3 leaves 0.0f and -0.0f, for NaN and 0.0f.
__kernel void reproduce(__global float *x) {
    x[0] = x[0] * 0.0f;
    x[1] = x[1] + 0.0f;
}
