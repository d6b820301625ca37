// With x[0] = -7, Rusticl 22.3 leaves 0, for 1.
__kernel void reproduce(__global int *x) {
    long widened = x[0];
    x[0] = widened < 0;
}
