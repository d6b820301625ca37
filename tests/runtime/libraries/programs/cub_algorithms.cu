// CUB's device-wide algorithms, on far more tiles than a device runs at once, and more block primitives.
#include <cub/cub.cuh>

#include "expect.h"

template <typename T>
T* raw(thrust::device_vector<T>& vector) { return vector.data().get(); }

template <typename Algorithm>
void run(Algorithm algorithm) {
  size_t bytes = 0;
  algorithm(nullptr, bytes);
  thrust::device_vector<char> storage(bytes);
  if (algorithm(raw(storage), bytes) != cudaSuccess) expect("call", false);
}

#define RUN(algorithm, ...) run([&](void* storage, size_t& bytes) { return cub::algorithm(storage, bytes, __VA_ARGS__); })

constexpr int kThreads = 96, kItems = 3, kBins = 16;

__global__ void sortAndCount(const int* in, int* sorted, int* counts) {
  using Sort = cub::BlockMergeSort<int, 128, kItems>;
  using Histogram = cub::BlockHistogram<int, 128, kItems, kBins>;
  __shared__ Sort::TempStorage sort;
  __shared__ Histogram::TempStorage histogram;
  int items[kItems];
  cub::LoadDirectStriped<128>(threadIdx.x, in, items);
  Sort(sort).Sort(items, [](int a, int b) { return a < b; });
  cub::StoreDirectBlocked(threadIdx.x, sorted, items);
  for (int& item : items) item %= kBins;
  Histogram(histogram).Histogram(items, counts);
}

__global__ void reduceAndScan(const int* in, double* out) {
  using Reduce = cub::BlockReduce<double, kThreads, cub::BLOCK_REDUCE_RAKING>;
  using Scan = cub::BlockScan<double, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Reduce::TempStorage reduce;
  __shared__ Scan::TempStorage scan;
  Scan(scan).InclusiveSum(double(in[threadIdx.x]), out[threadIdx.x]);
  double largest = Reduce(reduce).Reduce(double(in[threadIdx.x]), cuda::maximum<>());
  if (threadIdx.x == 0) out[kThreads] = largest;
}

void checkBlocks() {
  std::vector<int> host = scattered(128 * kItems, 1000), bins(kBins);
  thrust::device_vector<int> in = host, sorted(host.size()), counts(kBins);
  thrust::device_vector<double> sums(kThreads + 1);
  sortAndCount<<<1, 128>>>(raw(in), raw(sorted), raw(counts));
  reduceAndScan<<<1, kThreads>>>(raw(in), raw(sums));

  std::vector<double> wanted(kThreads);
  std::partial_sum(host.begin(), host.begin() + kThreads, wanted.begin());
  wanted.push_back(*std::max_element(host.begin(), host.begin() + kThreads));
  expect("block scan and reduction", sums, wanted);
  for (int value : host) ++bins[value % kBins];
  expect("block histogram", counts, bins);
  std::sort(host.begin(), host.end());
  expect("block merge sort", sorted, host);
}

int main() {
  checkBlocks();
  const int n = 2000003;
  const std::vector<int> host = scattered(n, 1000);
  thrust::device_vector<int> in = host, out(n), lengths(n), count(1);
  std::vector<int> wanted(n);

  RUN(DeviceScan::InclusiveSum, raw(in), raw(out), n);
  std::partial_sum(host.begin(), host.end(), wanted.begin());
  expect("scan", out, wanted);

  thrust::device_vector<double> wide = in;
  RUN(DeviceScan::InclusiveSum, raw(wide), raw(wide), n);
  expect("scan of doubles", wide, std::vector<double>(wanted.begin(), wanted.end()));

  auto small = [] __host__ __device__(int value) { return value < 300; };
  RUN(DeviceSelect::If, raw(in), raw(out), raw(count), n, small);
  wanted.erase(std::copy_if(host.begin(), host.end(), wanted.begin(), small), wanted.end());
  expect("selection", out, wanted);

  std::vector<int> bins(1000);
  for (int value : host) ++bins[value];
  RUN(DeviceHistogram::HistogramEven, raw(in), raw(out), 1001, 0, 1000, n);
  expect("histogram", out, bins);

  thrust::device_vector<int> offsets = std::vector<int>{0, 5, 5, 70000};
  RUN(DeviceSegmentedReduce::Sum, raw(in), raw(out), 3, raw(offsets), raw(offsets) + 1);
  expect("segments", out, {std::reduce(&host[0], &host[5]), 0, std::reduce(&host[5], &host[70000])});

  RUN(DeviceRadixSort::SortKeys, raw(in), raw(out), n);
  wanted = host;
  std::sort(wanted.begin(), wanted.end());
  expect("radix sort", out, wanted);

  RUN(DeviceRunLengthEncode::Encode, raw(out), raw(in), raw(lengths), raw(count), n);
  expect("run lengths", lengths, bins);
  return finish();
}
