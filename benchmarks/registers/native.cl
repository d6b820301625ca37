// The algorithms of four benchmarks in ../kernels, as one would write them for OpenCL.
#define LANES 32
#ifdef COCLPY_INTEL
#define WARPS __attribute__((intel_reqd_sub_group_size(32)))
#define warp_sum sub_group_reduce_add
#define warp_max sub_group_reduce_max
#define warp_running_sum sub_group_scan_inclusive_add
#else
#define WARPS
#define FROM_LANE(value, lane) __builtin_amdgcn_ds_bpermute(4 * (lane), as_int(value))
#define FOLD(name, combine) \
  static float name(float value) { \
    for (int mask = 16; mask; mask /= 2) value = combine(value, as_float(FROM_LANE(value, get_local_id(0) ^ mask))); \
    return value; \
  }
#define ADD(a, b) (a + b)
FOLD(warp_sum, ADD)
FOLD(warp_max, fmax)
static uint warp_running_sum(uint value) {
  for (uint step = 1; step < LANES; step *= 2) {
    const uint below = FROM_LANE(value, get_local_id(0) - step);
    if (get_local_id(0) % LANES >= step) value += below;
  }
  return value;
}
#endif
#define GROUP(size) __attribute__((reqd_work_group_size(size, 1, 1)))

#ifdef KERNEL_sgemm
__kernel GROUP(256) void sgemm(__global const float4 *restrict a, __global const float4 *restrict b,
                               __global float4 *restrict c, int n) {
  __local float4 left[2][8][33], right[2][8][32];
  const int id = get_local_id(0), row = id / 16, column = id % 16, width = n / 4;
  a += (get_group_id(1) * 128 + id / 2) * width + id % 2;
  b += id / 32 * width + get_group_id(0) * 32 + id % 32;
  float8 sums[8] = {0};
  float4 next_a = *a, next_b = *b;
  for (int done = 0, side = 0; done < n; done += 8, side ^= 1) {
    __local float *turned = (__local float *)left[side][id % 2 * 4] + id / 2;
    turned[0] = next_a.x, turned[132] = next_a.y, turned[264] = next_a.z, turned[396] = next_a.w;
    right[side][id / 32][id % 32] = next_b;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (done + 8 < n) next_a = a[done / 4 + 2], next_b = b[(done + 8) * width];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      float x[8];
      vstore8((float8)(left[side][k][row], left[side][k][row + 16]), 0, x);
      const float8 y = (float8)(right[side][k][column], right[side][k][column + 16]);
#pragma unroll
      for (int i = 0; i < 8; ++i) sums[i] = fma(x[i], y, sums[i]);
    }
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int at = (get_group_id(1) * 128 + 4 * row + i / 4 * 64 + i % 4) * width + get_group_id(0) * 32 + column;
    c[at] = sums[i].lo, c[at + 16] = sums[i].hi;
  }
}
#endif

#ifdef KERNEL_reduce
__kernel GROUP(256) WARPS void reduce(__global const float4 *restrict in, __global float *restrict sums) {
  __local float partial[8];
  const int id = get_local_id(0);
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 16; ++k) {
    const float4 v = in[get_group_id(0) * 4096 + k * 256 + id];
    sum += (v.x + v.y) + (v.z + v.w);
  }
  sum = warp_sum(sum);
  if (id % LANES == 0) partial[id / LANES] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < LANES) sum = warp_sum(id < 8 ? partial[id] : 0.0f);
  if (id == 0) sums[get_group_id(0)] = sum;
}
#endif

#ifdef KERNEL_softmax
__kernel GROUP(128) WARPS void softmax(__global const float4 *restrict in, __global float4 *restrict out, int rows) {
  const int row = get_global_id(0) / LANES;
  if (row >= rows) return;
  const size_t first = (size_t)row * 256 + get_local_id(0) % LANES;
  float4 v[8];
  float top = -INFINITY, sum = 0;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    v[k] = in[first + LANES * k];
    top = fmax(top, fmax(fmax(v[k].x, v[k].y), fmax(v[k].z, v[k].w)));
  }
  top = warp_max(top);
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    v[k] = native_exp(v[k] - top);
    sum += (v[k].x + v[k].y) + (v[k].z + v[k].w);
  }
  const float scale = 1 / warp_sum(sum);
#pragma unroll
  for (int k = 0; k < 8; ++k) out[first + LANES * k] = v[k] * scale;
}
#endif

#ifdef KERNEL_scan
__kernel GROUP(256) WARPS void scan(__global const uint4 *in, __global uint4 *out, __global const uint *offsets, int count) {
  __local uint totals[8];
  const int i = get_global_id(0), warp = get_local_id(0) / LANES;
  const uint4 v = i < count ? in[i] : 0;
  const uint sum = v.x + v.y + v.z + v.w;
  uint before = warp_running_sum(sum);
  if (i % LANES == LANES - 1) totals[warp] = before;
  barrier(CLK_LOCAL_MEM_FENCE);
  before += (offsets ? offsets[get_group_id(0)] : 0) - sum;
  for (int w = 0; w < 7; ++w) before += w < warp ? totals[w] : 0;
  if (i < count) out[i] = before + (uint4)(0, v.x, v.x + v.y, sum - v.w);
}
#endif
