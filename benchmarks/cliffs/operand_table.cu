// An element-wise kernel as tensor frameworks write it: a by-value table of byte pointers, and a functor.
#include "../kernels/bench.h"

template <int kOperands>
struct Table {
  char* data[kOperands];
  unsigned stride[kOperands];
};

template <int kOperands, typename Functor>
__global__ void __launch_bounds__(128) apply(Table<kOperands> table, int n, Functor functor) {
  float values[4][kOperands];
  const int first = blockIdx.x * 512 + threadIdx.x;
#pragma unroll
  for (int j = 0; j < 4; ++j)
    for (int o = 1; o < kOperands && first + 128 * j < n; ++o) values[j][o] = *(float*)(table.data[o] + (first + 128 * j) * table.stride[o]);
#pragma unroll
  for (int j = 0; j < 4; ++j)
    if (first + 128 * j < n) *(float*)(table.data[0] + (first + 128 * j) * table.stride[0]) = functor(values[j]);
}

int main(int argc, char** argv) {
  bench::start("operand_table", argc, argv);
  const int n = bench::large ? 4000001 : 400001;
  auto a = bench::randomFloats(n, 1, 1, 2), b = bench::randomFloats(n, 2, 1, 2), c = bench::randomFloats(n, 3, 1, 2);
  float* out = bench::allocate<float>(n);
  // A framework holds many other tensors meanwhile.
  for (int i = 0; i < 40; ++i) bench::allocate<char>(bench::large ? 200 << 20 : 1 << 20);
  const Table<4> table = {{(char*)out, (char*)a.device, (char*)b.device, (char*)c.device}, {4, 4, 4, 4}};
  auto functor = [] __device__(const float* v) { return v[1] * v[2] + v[3]; };

  float ms = bench::medianMs([&] {
    for (int i = 0; i < 20; ++i) apply<<<(n + 511) / 512, 128>>>(table, n, functor);
  });

  return bench::finish(bench::matches(out, n, 1 << 16, 0, 1e-6, [&](size_t i) { return double(a[i]) * b[i] + c[i]; }), ms);
}
