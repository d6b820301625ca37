// Moves a signalling NaN of each type in many ways. Prints it, and each way that changed it.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>

constexpr int kWays = 15;

template <class Real, class Bits>
__host__ __device__ Real from_bits(Bits bits) {
  Real real;
  memcpy(&real, &bits, sizeof real);
  return real;
}

template <class Real>
struct Padded {
  char padding;
  Real value;
};

template <class Real>
__device__ __noinline__ Real choose(bool test, Real yes, Real no) { return test ? yes : no; }

template <class Real, auto kBits>
__global__ void moves(Real argument, Padded<Real> padded, const Real* in, Real* out, int one) {
  __shared__ Real board[32];
  const int lane = threadIdx.x;
  const Real x = in[lane], zero = in[32 + lane], literal = from_bits<Real>(kBits);
  const Real table[3] = {Real(), literal, Real()};
  Real own[3] = {zero, zero, zero}, carried = x, other = zero;
  own[one] = board[lane] = x;
  for (int turn = 0; turn < 2 * one; ++turn) {
    const Real old = carried;
    carried = other, other = old;
    __syncthreads();
  }
  const Real moved[kWays] = {
      argument, padded.value, literal, one ? literal : zero, lane < 32 * one ? x : zero,
      choose(one, x, zero), own[one * one], table[one], carried, board[lane ^ one],
      __ldg(in + lane), __shfl_sync(~0u, x, one), __shfl_xor_sync(~0u, x, 1),
      __shfl_up_sync(~0u, literal, one), lane % 2 ? __shfl_down_sync(0xaaaaaaaa, x, 2) : x};
  for (int way = 0; way < kWays; ++way) out[way * 32 + lane] = moved[way];
}

template <class Real, class Bits, Bits kBits>
void check() {
  Bits *in, *out;
  cudaMallocManaged(&in, 64 * sizeof(Bits));
  cudaMallocManaged(&out, kWays * 32 * sizeof(Bits));
  for (int i = 0; i < 64; ++i) in[i] = i < 32 ? kBits : 0;
  const Real nan = from_bits<Real>(kBits);
  moves<Real, kBits><<<1, 32>>>(nan, {0, nan}, (Real*)in, (Real*)out, 1);
  cudaDeviceSynchronize();
  printf("%llx\n", (unsigned long long)out[0]);
  for (int i = 0; i < kWays * 32; ++i)
    if (out[i] != kBits) printf("way %d gives %llx\n", i / 32, (unsigned long long)out[i]);
}

int main() {
  check<float, unsigned, 0xffa00001>();
  check<double, unsigned long long, 0xfff4000000000001>();
  check<__half, unsigned short, 0xfd01>();
  check<__nv_bfloat16, unsigned short, 0xffa1>();
}
