__global__ void low_half(const unsigned __int128 *wide, int *out) { *out = *wide * *wide >> 40; }
