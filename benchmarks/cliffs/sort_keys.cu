// CUB's device-wide radix sort.
#include <cub/device/device_radix_sort.cuh>

#include "../kernels/bench.h"

int main(int argc, char** argv) {
  bench::start("sort_keys", argc, argv);
  const int n = bench::large ? 16000000 : 500000;
  auto in = bench::randomInput<unsigned>(n, 1, [](bench::Random& r) { return r.next(); });
  unsigned* out = bench::allocate<unsigned>(n);
  size_t bytes = 0;
  CHECK(cub::DeviceRadixSort::SortKeys(nullptr, bytes, in.device, out, n));
  char* scratch = bench::allocate<char>(bytes);

  float ms = bench::medianMs([&] { CHECK(cub::DeviceRadixSort::SortKeys(scratch, bytes, in.device, out, n)); });

  std::vector<unsigned> expected = bench::download(in.device, n);
  std::sort(expected.begin(), expected.end());
  return bench::finish(bench::download(out, n) == expected, ms);
}
