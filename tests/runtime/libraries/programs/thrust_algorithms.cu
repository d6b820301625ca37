// Thrust's algorithms, iterators and execution policies.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include "expect.h"

struct Roll {
  __host__ __device__ int operator()(int i) const {
    thrust::default_random_engine engine;
    engine.discard(i);
    return engine() % 6;
  }
};

int main() {
  const int n = 50021, kinds = 100;
  const std::vector<int> host = scattered(n, kinds);
  thrust::device_vector<int> keys = host, out(2 * n), order(n);
  std::vector<int> wanted(n), counts(kinds);
  for (int value : host) ++counts[value];

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  expect("count", thrust::count(thrust::cuda::par.on(stream), keys.begin(), keys.end(), 7) == counts[7]);
  expect("find", thrust::find(keys.begin(), keys.end(), 42) - keys.begin() == std::find(host.begin(), host.end(), 42) - host.begin());
  expect("max_element", *thrust::max_element(keys.begin(), keys.end()) == kinds - 1);
  expect("inner_product", thrust::inner_product(keys.begin(), keys.end(), keys.begin(), 0.0) ==
                              std::inner_product(host.begin(), host.end(), host.begin(), 0.0));

  thrust::counting_iterator<int> zero(0);
  thrust::transform(zero, zero + n, out.begin(), Roll());
  std::transform(zero, zero + n, wanted.begin(), Roll());
  expect("random", out, wanted);

  thrust::sequence(order.begin(), order.end());
  thrust::stable_sort_by_key(keys.begin(), keys.end(), order.begin());
  std::iota(wanted.begin(), wanted.end(), 0);
  std::stable_sort(wanted.begin(), wanted.end(), [&](int a, int b) { return host[a] < host[b]; });
  expect("sort_by_key", order, wanted);

  auto ones = thrust::make_constant_iterator(1);
  thrust::reduce_by_key(keys.begin(), keys.end(), ones, order.begin(), out.begin());
  expect("reduce_by_key", out, counts);

  thrust::inclusive_scan_by_key(keys.begin(), keys.end(), ones, out.begin());
  wanted.clear();
  for (int count : counts) wanted.insert(wanted.end(), zero + 1, zero + 1 + count);
  expect("scan_by_key", out, wanted);

  thrust::upper_bound(keys.begin(), keys.end(), zero, zero + kinds, out.begin());
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  expect("upper_bound", out, counts);

  thrust::merge(keys.begin(), keys.end(), keys.begin(), keys.end(), out.begin());
  wanted = host;
  wanted.insert(wanted.end(), host.begin(), host.end());
  std::sort(wanted.begin(), wanted.end());
  expect("merge", out, wanted);

  expect("unique", thrust::unique(out.begin(), out.end()) - out.begin() == kinds);
  auto pairs = thrust::make_zip_iterator(out.begin(), zero);
  thrust::for_each_n(pairs, kinds, [] __device__(auto pair) { thrust::get<0>(pair) += 1 - thrust::get<1>(pair); });
  expect("zip", out, std::vector<int>(kinds, 1));
  return finish();
}
