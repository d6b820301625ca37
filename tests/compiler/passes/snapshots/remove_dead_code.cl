// __global__ void low_half(const unsigned __int128 *wide, int *out)
__kernel void low_half(__global const ulong2 *wide_, __global int *out)
{
    ulong2 the_wide_value_ = *wide_;
    ulong product = the_wide_value_.x * the_wide_value_.x;
    ulong total = the_wide_value_.x * the_wide_value_.y + mul_hi(the_wide_value_.x, the_wide_value_.x) + the_wide_value_.y * the_wide_value_.x;
    *out = (int)((product >> 40) | (total << 24));
}
