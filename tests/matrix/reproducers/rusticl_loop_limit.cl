// With x[0] = 100000, Rusticl 22.3 on llvmpipe leaves 65535 there.
__kernel void reproduce(__global int *x) {
    int turns, hash = 1;
    for (turns = 0; turns < x[0]; turns++) hash = hash * 3 + 1;
    x[0] = turns;
    x[1] = hash;
}
