__global__ void lane(unsigned *out) { *out = __nvvm_read_ptx_sreg_laneid(); }
