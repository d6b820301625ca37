// Mesa 26.2 fails to build this for llvmpipe, zink and Adreno, which have no fused instruction.
__kernel void fuse(__global float *values) { values[0] = fma(values[0], values[1], values[2]); }
