// Four chains of dependent mma instructions in each warp, bound by the tensor cores.
#include "../kernels/bench.h"

constexpr int kSteps = 256, kChains = 4;

__global__ void chain(const unsigned* __restrict__ words, int* __restrict__ out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned a = words[0], b = words[1];
  int sums[kChains][4] = {};
  for (int step = 0; step < kSteps; ++step)
#pragma unroll
    for (int c = 0; c < kChains; ++c)
      asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%5, %5}, {%0, %1, %2, %3};"
                   : "+r"(sums[c][0]), "+r"(sums[c][1]), "+r"(sums[c][2]), "+r"(sums[c][3]) : "r"(a), "r"(b * (c + 1)));
  out[i] = sums[0][0] + sums[1][1] + sums[2][2] + sums[3][3];
}

int main(int argc, char** argv) {
  bench::start("mma_chain", argc, argv);
  const int n = bench::large ? 1 << 20 : 1 << 11;
  const bench::Input<unsigned> words(2, {0x01020304u, 0x01010101u});
  int* out = bench::allocate<int>(n);

  float ms = bench::medianMs([&] { chain<<<n / 256, 256>>>(words.device, out); });

  return bench::finish(bench::matches(out, n, 1 << 12, 0, 0, [](size_t) { return kSteps * 8 * 10 * 10; }), ms);
}
