// A chain of Thrust calls, each with its own temporaries and waits.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include "../kernels/bench.h"

int main(int argc, char** argv) {
  bench::start("thrust_chain", argc, argv);
  const int n = bench::large ? 1 << 24 : 1 << 18;
  auto in = bench::randomInput<int>(n, 1, [](bench::Random& r) { return int(r.next() % 100); });
  const thrust::device_ptr<int> first(in.device);
  int total = 0;

  float ms = bench::medianMs([&] {
    thrust::device_vector<int> tripled(n), kept(n);
    thrust::transform(first, first + n, tripled.begin(), [] __host__ __device__(int x) { return 3 * x % 7; });
    auto end = thrust::copy_if(tripled.begin(), tripled.end(), kept.begin(), [] __host__ __device__(int x) { return x > 2; });
    thrust::inclusive_scan(kept.begin(), end, kept.begin());
    total = end[-1] + thrust::reduce(tripled.begin(), tripled.end());
  });

  int expected = 0;
  for (int i = 0; i < n; ++i) expected += 3 * in[i] % 7 * (3 * in[i] % 7 > 2 ? 2 : 1);
  return bench::finish(total == expected, ms);
}
