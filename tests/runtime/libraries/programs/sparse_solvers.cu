// Sparse solves give back the solution that the right-hand side was made from.
#include <cusolverRf.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <algorithm>
#include <cassert>
#include <complex>
#include <cstdio>
#include <map>
#include <numeric>
#include <random>
#include <vector>

using Complex = std::complex<double>;
using Integers = std::vector<int>;
cusolverSpHandle_t handle;
cusparseMatDescr_t kind;
std::mt19937 chance(1);
double number() { return chance() % 2001 / 1000.0 - 1; }

template <class V>
struct Matrix {
  Matrix(int rows, const std::map<std::pair<int, int>, V>& entries) : rows(rows), offsets(rows + 1) {
    for (const auto& [at, value] : entries) ++offsets[at.first + 1], columns.push_back(at.second + 1), values.push_back(value);
    offsets[0] = 1;
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  }
  std::vector<V> times(const std::vector<V>& x) const {
    std::vector<V> b(rows);
    for (int row = 0; row < rows; ++row)
      for (int i = offsets[row] - 1; i < offsets[row + 1] - 1; ++i) b[row] += values[i] * x[columns[i] - 1];
    return b;
  }
  int rows;
  Integers offsets, columns;
  std::vector<V> values;
};
#define PATTERN(a) int(a.values.size()), kind, a.offsets.data(), a.columns.data()
#define VALUES(a, T) int(a.values.size()), kind, (T*)a.values.data(), a.offsets.data(), a.columns.data()
#define Z(vector) (cuDoubleComplex*)vector.data()

template <class V>
std::vector<V> counting(int n) {
  std::vector<V> x(n);
  for (int i = 0; i < n; ++i) x[i] = i + 1;
  return x;
}

template <class V>
bool is_counting(const std::vector<V>& x) {
  for (size_t i = 0; i < x.size(); ++i)
    if (!(std::abs(x[i] - V(i + 1)) < 1e-7)) return false;
  return true;
}

// Its large entries lie off the diagonal, so it needs pivots.
template <class V>
Matrix<V> scattered(int m, int n, V unit) {
  std::map<std::pair<int, int>, V> entries;
  for (int row = 0; row < m; ++row) {
    for (int i = 0; i < 3; ++i) entries[{row, chance() % n}] = number() * unit;
    entries[{row, (7 * row + 3) % n}] = 5;
  }
  return {m, entries};
}

// A grid whose points are numbered at random, and one more that has no neighbours.
template <class V>
Matrix<V> grid(int side, V link, V back) {
  Integers names(side * side + 1);
  std::iota(names.begin(), names.end(), 0);
  std::shuffle(names.begin(), names.end(), chance);
  std::map<std::pair<int, int>, V> entries;
  for (int name : names) entries[{name, name}] = 8;
  for (int at = 0; at < side * side; ++at)
    for (int other : {at % side ? at - 1 : -1, at - side})
      if (other >= 0) entries[{names[at], names[other]}] = link, entries[{names[other], names[at]}] = back;
  return {int(names.size()), entries};
}

void whole_solves() {
  auto general = scattered<Complex>(100, 100, {0.6, 0.8}), positive = grid<Complex>(9, {1, 1}, {1, -1});
  for (int reorder = 0, singular; reorder < 4; ++reorder) {
    for (auto solve : {cusolverSpZcsrlsvluHost, cusolverSpZcsrlsvqrHost, cusolverSpZcsrlsvcholHost}) {
      auto& a = solve == cusolverSpZcsrlsvcholHost ? positive : general;
      std::vector<Complex> b = a.times(counting<Complex>(a.rows)), x(a.rows);
      assert(!solve(handle, a.rows, VALUES(a, cuDoubleComplex), Z(b), 1e-12, reorder, Z(x), &singular));
      assert(singular == -1 && is_counting(x));
    }
  }
  Matrix<double> flat(3, {{{0, 0}, 1}, {{0, 1}, 2}, {{1, 0}, 2}, {{1, 1}, 4}, {{2, 2}, 1}});
  for (auto solve : {cusolverSpDcsrlsvluHost, cusolverSpDcsrlsvqrHost, cusolverSpDcsrlsvcholHost}) {
    double b[3] = {}, x[3];
    int singular;
    assert(!solve(handle, 3, VALUES(flat, double), b, 1e-12, 0, x, &singular) && singular == 1);
  }
}

std::vector<char> work;

csrluInfoHost_t factors_of(Matrix<double>& a) {
  csrluInfoHost_t info;
  size_t internal, bytes;
  cusolverSpCreateCsrluInfoHost(&info);
  cusolverSpXcsrluAnalysisHost(handle, a.rows, PATTERN(a), info);
  cusolverSpDcsrluBufferInfoHost(handle, a.rows, VALUES(a, double), info, &internal, &bytes);
  work.resize(bytes);
  assert(!cusolverSpDcsrluFactorHost(handle, a.rows, VALUES(a, double), info, 1, work.data()));
  return info;
}

int entries_of_factors(Matrix<double> a, const Integers& order) {
  Integers map(a.values.size());
  std::iota(map.begin(), map.end(), 0);
  size_t bytes;
  cusolverSpXcsrperm_bufferSizeHost(handle, a.rows, a.rows, PATTERN(a), order.data(), order.data(), &bytes);
  work.resize(bytes);
  assert(!cusolverSpXcsrpermHost(handle, a.rows, a.rows, PATTERN(a), order.data(), order.data(), map.data(), work.data()));
  const std::vector<double> before = a.values;
  for (size_t i = 0; i < map.size(); ++i) a.values[i] = before[map[i]];
  int symmetric, lower, upper;
  cusolverSpXcsrissymHost(handle, a.rows, map.size(), kind, &a.offsets[0], &a.offsets[1], a.columns.data(), &symmetric);
  assert(symmetric);
  const csrluInfoHost_t info = factors_of(a);
  cusolverSpXcsrluNnzHost(handle, &lower, &upper, info);
  cusolverSpDestroyCsrluInfoHost(info);
  return lower + upper;
}

void orderings() {
  auto a = grid<double>(30, 1, 1);
  Integers natural(a.rows), banded(a.rows), least(a.rows), dissected(a.rows);
  std::iota(natural.begin(), natural.end(), 0);
  cusolverSpXcsrsymrcmHost(handle, a.rows, PATTERN(a), banded.data());
  cusolverSpXcsrsymamdHost(handle, a.rows, PATTERN(a), least.data());
  cusolverSpXcsrmetisndHost(handle, a.rows, PATTERN(a), nullptr, dissected.data());
  const int in_a_band = entries_of_factors(a, banded);
  assert(2 * in_a_band < entries_of_factors(a, natural));
  assert(entries_of_factors(a, least) < 0.7 * in_a_band && entries_of_factors(a, dissected) < 0.8 * in_a_band);
}

void least_squares() {
  auto a = scattered<double>(90, 40, 1);
  std::vector<double> b = a.times(counting<double>(40)), x(40);
  csrqrInfoHost_t info;
  cusolverSpCreateCsrqrInfoHost(&info);
  size_t internal, bytes;
  cusolverSpXcsrqrAnalysisHost(handle, 90, 40, PATTERN(a), info);
  cusolverSpDcsrqrBufferInfoHost(handle, 90, 40, VALUES(a, double), info, &internal, &bytes);
  work.resize(bytes);
  for (int row = 0; row < 40; ++row) b[row] -= 0.25 * (row + 1);
  cusolverSpDcsrqrSetupHost(handle, 90, 40, VALUES(a, double), 0.25, info);
  assert(!cusolverSpDcsrqrFactorHost(handle, 90, 40, a.values.size(), b.data(), x.data(), info, work.data()) && is_counting(x));
  cusolverSpDestroyCsrqrInfoHost(info);
}

template <class T>
T* mapped(const std::vector<T>& values) {
  T* copy;
  cudaMallocHost(&copy, values.size() * sizeof(T));
  return std::copy(values.begin(), values.end(), copy), copy;
}

void refactorisation() {
  constexpr int n = 100;
  auto a = scattered<double>(n, n, 1);
  const csrluInfoHost_t info = factors_of(a);
  int lower, upper;
  cusolverSpXcsrluNnzHost(handle, &lower, &upper, info);
  Matrix<double> l(n, {}), u(n, {});
  l.values.resize(lower), l.columns.resize(lower), u.values.resize(upper), u.columns.resize(upper);
  Integers p(n), q(n);
  cusolverSpDcsrluExtractHost(handle, p.data(), q.data(), kind, l.values.data(), l.offsets.data(), l.columns.data(), kind,
                              u.values.data(), u.offsets.data(), u.columns.data(), info, work.data());
  std::vector<double> b = a.times(counting<double>(n)), moved(q.begin(), q.end());
  for (double& value : moved) ++value;
  const std::vector<double> half = u.times(moved), rest = l.times(half);
  for (int i = 0; i < n; ++i) assert(std::abs(half[i] + rest[i] - b[p[i]]) < 1e-9);

  const std::vector<double> first = a.values;
  for (double& value : a.values) value *= 1 + number() / 10;
  double *x = mapped(a.times(counting<double>(n))), *spare = mapped(b);
  for (auto* each : {&a, &l, &u})
    for (auto* indices : {&each->offsets, &each->columns})
      for (int& index : *indices) --index;
  cusolverRfHandle_t again;
  cusolverRfCreate(&again);
  cusolverRfSetMatrixFormat(again, CUSOLVERRF_MATRIX_FORMAT_CSR, CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L);
  assert(!cusolverRfSetupHost(n, first.size(), a.offsets.data(), a.columns.data(), mapped(first), lower, l.offsets.data(),
                              l.columns.data(), l.values.data(), upper, u.offsets.data(), u.columns.data(), u.values.data(),
                              p.data(), q.data(), again));
  cusolverRfAnalyze(again);
  const auto refactor = [&] {
    cusolverRfResetValues(n, first.size(), mapped(a.offsets), mapped(a.columns), mapped(a.values), mapped(p), mapped(q), again);
    return cusolverRfRefactor(again);
  };
  assert(!refactor() && !cusolverRfSolve(again, mapped(p), mapped(q), 1, spare, n, x, n) && !cudaDeviceSynchronize());
  assert(is_counting(std::vector(x, x + n)));
  std::fill(a.values.begin(), a.values.end(), 0);
  assert(refactor() == CUSOLVER_STATUS_ZERO_PIVOT);
  cusolverRfNumericBoostReport_t report;
  cusolverRfSetNumericProperties(again, 1e-9, 1);
  assert(!refactor() && !cusolverRfGetNumericBoostReport(again, &report) && report);
}

int main() {
  cusolverSpCreate(&handle);
  cusparseCreateMatDescr(&kind);
  cusparseSetMatIndexBase(kind, CUSPARSE_INDEX_BASE_ONE);
  whole_solves(), orderings(), least_squares(), refactorisation();
  puts("right");
}
