// flags: --target minimal
struct State { int sizes[300]; float scale; };
__global__ void fill(State state, float *out) { *out = state.sizes[9] * state.scale; }
