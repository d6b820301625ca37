// With x all zeros, Rusticl 26.2 on llvmpipe loads through the null pointer and crashes.
__kernel void reproduce(__global int *x) {
    __global int *maybe = (__global int *)((__global ulong *)x)[0];
    for (int turn = 0; turn <= x[2]; turn++)
        if (maybe) x[4] += maybe[turn];
}
