__global__ void add(__int128 *sum, const __int128 *term) { *sum += *term; }
