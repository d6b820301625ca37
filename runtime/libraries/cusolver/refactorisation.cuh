// cuSOLVER's refactorisation: LU with the pivots that an earlier factorisation chose.
#pragma once

#include <cusolverRf.h>

#include <optional>

#include "sparse.cuh"

struct cusolverRfCommon {
  cusolverRfMatrixFormat_t format = CUSOLVERRF_MATRIX_FORMAT_CSR;
  cusolverRfUnitDiagonal_t diagonal = CUSOLVERRF_UNIT_DIAGONAL_STORED_L;
  cusolverRfResetValuesFastMode_t fast_mode = CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF;
  cusolverRfFactorization_t factor_algorithm = CUSOLVERRF_FACTORIZATION_ALG0;
  cusolverRfTriangularSolve_t solve_algorithm = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1;
  coclpy::libraries::solver::Pivoting pivoting = {0};
  coclpy::libraries::solver::Lines<double> permuted;
  std::optional<coclpy::libraries::solver::Lu<double>> factors;
};

namespace coclpy::libraries::solver::again {

using Handle = cusolverRfHandle_t;

template <auto... kSettings>
struct Settings {
  template <typename... Values>
  static void set(Handle handle, Values... values) { ((initialised(handle).*kSettings = values), ...); }
  template <typename... Values>
  static void get(Handle handle, Values*... values) { ((given(values) = initialised(handle).*kSettings), ...); }
};
using Format = Settings<&cusolverRfCommon::format, &cusolverRfCommon::diagonal>;
using Algorithms = Settings<&cusolverRfCommon::factor_algorithm, &cusolverRfCommon::solve_algorithm>;
using FastMode = Settings<&cusolverRfCommon::fast_mode>;

inline void set_limits(Handle handle, double zero, double boost) { initialised(handle).pivoting = {0, zero, boost}; }

inline void get_limits(Handle handle, double* zero, double* boost) {
  given(zero) = initialised(handle).pivoting.zero, given(boost) = handle->pivoting.boost;
}

inline void report_boost(Handle handle, cusolverRfNumericBoostReport_t* report) {
  given(report) = cusolverRfNumericBoostReport_t(initialised(handle).factors && handle->factors->was_boosted);
}

inline void reset_values(int n, int count, int* offsets, int* indices, double* values, int* p, int* q, Handle handle) {
  const cusparseMatDescr kind;
  Lines<double> a = read_rows(nullptr, n, n, count, &kind, values, offsets, indices);
  if (initialised(handle).format == CUSOLVERRF_MATRIX_FORMAT_CSC) a = transposed(a);
  const Order rows = download(nullptr, p, n);
  inverse_of(rows);
  handle->permuted = permuted(a, rows, download(nullptr, q, n));
}

inline void refactor(Handle handle) {
  require(!initialised(handle).permuted.empty());
  if (handle->factors.emplace(handle->permuted, handle->pivoting).zero_pivot(handle->pivoting.zero) >= 0)
    throw CUSOLVER_STATUS_ZERO_PIVOT;
}

// The given factors follow from the matrix and its pivots.
inline void set_up(int n, int count, int* offsets, int* indices, double* values, int, int*, int*, double*, int, int*, int*,
                   double*, int* p, int* q, Handle handle) {
  reset_values(n, count, offsets, indices, values, p, q, handle);
  handle->factors.emplace(handle->permuted, handle->pivoting);
}

inline void analyse(Handle handle) { require(initialised(handle).factors.has_value()); }

inline void solve(Handle handle, int* p, int* q, int sides, double*, int, double* x, int leading) {
  analyse(handle);
  const int n = handle->factors->upper.size();
  require(sides >= 0 && leading >= n);
  const Order rows = download(nullptr, p, n), places = inverse_of(download(nullptr, q, n));
  for (; sides--; x += leading)
    upload(nullptr, x, gathered(handle->factors->solve(gathered(download(nullptr, x, n), rows)), places));
}

}  // namespace coclpy::libraries::solver::again
