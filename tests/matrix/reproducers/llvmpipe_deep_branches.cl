// With x[0] = 90, llvmpipe 26.2 leaves more than 90 in x[1]: it ignores conditions past a depth of 80.
#define ONE(rest) if (x[get_global_id(0)] > depth) { x[1] = ++depth; rest }
#define TEN(rest) ONE(ONE(ONE(ONE(ONE(ONE(ONE(ONE(ONE(ONE(rest))))))))))
__kernel void reproduce(volatile __global int *x) {
    int depth = 0;
    TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN())))))))))
}
