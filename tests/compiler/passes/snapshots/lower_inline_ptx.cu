__global__ void field(unsigned *data) { asm("bfe.u32 %0, %1, 4, 8;" : "=r"(*data) : "r"(*data)); }
