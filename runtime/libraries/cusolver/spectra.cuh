// Eigenvalues and singular values. The Jacobi calls run the same routines as the others, to full precision.
#pragma once

#include "staged.cuh"

namespace coclpy::libraries::solver {

// Runs a routine whose complex form also takes a real work array, last.
template <typename T, typename... Arguments>
int lapack_with_work(const char* real_name, const char* complex_name, Index real_work, Arguments... arguments) {
  std::vector<RealOf<T>> reals(real_work + 1);
  return with_work<T>([&](auto... work) {
    if constexpr (has_two_parts<T>) return lapack<T>(complex_name, arguments..., work..., reals.data());
    else return lapack<T>(real_name, arguments..., work...);
  });
}

// The same for those that divide and conquer, which take integers too.
template <typename T, typename... Arguments>
int lapack_dividing(const char* real_name, const char* complex_name, Index n, Arguments... arguments) {
  const Index integer_count = 5 * n + 3, real_count = has_two_parts<T> ? 2 * n * n + 5 * n + 1 : 0;
  Integers integers(integer_count);
  std::vector<RealOf<T>> reals(real_count);
  return with_work<T>([&](auto... work) {
    if constexpr (has_two_parts<T>) return lapack<T>(complex_name, arguments..., work..., reals.data(), real_count, integers.data(), integer_count);
    else return lapack<T>(real_name, arguments..., work..., integers.data(), integer_count);
  });
}

template <typename T>
void syevd(Handle handle, cusolverEigMode_t job, cublasFillMode_t fill, Index n, T* a, Index lda, RealOf<T>* w, void*, int, int* info) {
  Staged<T> A(handle, a, n, n, lda);
  auto W = output_vector(handle, w, n);
  finish(handle, info, lapack_dividing<T>("syevd", "heevd", n, letter_of(job), letter_of(fill), n, A.data(), A.step(), W.data()), A, W);
}

template <typename T>
void syevj(Handle handle, cusolverEigMode_t job, cublasFillMode_t fill, Index n, T* a, Index lda, RealOf<T>* w, void*, int,
           int* info, syevjInfo_t, Index batch = 1) {
  require(batch >= 0);
  for (Index i = 0; i < batch; ++i) syevd(handle, job, fill, n, a + i * lda * n, lda, w + i * n, nullptr, 0, info + i);
}

template <typename T>
void sygvd(Handle handle, cusolverEigType_t type, cusolverEigMode_t job, cublasFillMode_t fill, int n, T* a, int lda, T* b,
           int ldb, RealOf<T>* w, void*, int, int* info) {
  require(type >= CUSOLVER_EIG_TYPE_1 && type <= CUSOLVER_EIG_TYPE_3);
  Staged<T> A(handle, a, n, n, lda), B(handle, b, n, n, ldb);
  auto W = output_vector(handle, w, n);
  const int result = lapack_dividing<T>("sygvd", "hegvd", n, int(type), letter_of(job), letter_of(fill), n, A.data(), A.step(),
                                        B.data(), B.step(), W.data());
  finish(handle, info, result, A, B, W);
}

// A real matrix gives the real parts and then the imaginary parts, unless its values `are_pairs`.
template <typename T>
void geev(Handle handle, cusolverEigMode_t left, cusolverEigMode_t right, Index n, T* a, Index lda, bool are_pairs, T* w, T* vl,
          Index ldvl, T* vr, Index ldvr, int* info) {
  auto vectors = [&](bool is_wanted, T* place, Index leading) {
    return Staged<T>(handle, place, is_wanted ? n : 0, n, is_wanted ? leading : 1, Staged<T>::blank);
  };
  Staged<T> A(handle, a, n, n, lda), W = output_vector(handle, w, has_two_parts<T> ? n : 2 * n);
  Staged<T> VL = vectors(left, vl, ldvl), VR = vectors(right, vr, ldvr);
  auto run = [&](auto... values) {
    return lapack_with_work<T>("geev", "geev", 2 * n, letter_of(left), letter_of(right), n, A.data(), A.step(), values...,
                               VL.data(), VL.step(), VR.data(), VR.step());
  };
  const int result = has_two_parts<T> ? run(W.data()) : run(W.data(), W.data() + n);
  if (const auto parts = W.values; are_pairs && !has_two_parts<T>)
    for (Index i = 0; i < 2 * n; ++i) W.values[i] = parts[i % 2 * n + i / 2];
  finish(handle, info, result, W, VL, VR);
}

template <typename T>
void gebrd(Handle handle, int m, int n, T* a, int lda, RealOf<T>* d, RealOf<T>* e, T* tau_q, T* tau_p, void*, int, int* info) {
  const Index count = smaller(m, n);
  Staged<T> A(handle, a, m, n, lda), Q = output_vector(handle, tau_q, count), P = output_vector(handle, tau_p, count);
  auto D = output_vector(handle, d, count), E = output_vector(handle, e, larger(count - 1, 0));
  auto run = [&](auto... work) { return lapack<T>("gebrd", m, n, A.data(), A.step(), D.data(), E.data(), Q.data(), P.data(), work...); };
  finish(handle, info, with_work<T>(run), A, D, E, Q, P);
}

template <typename T>
void gesvd(Handle handle, char left, char right, Index m, Index n, T* a, Index lda, RealOf<T>* s, T* u, Index ldu, T* vt,
           Index ldvt, void*, int, void*, int* info) {
  for (char job : {left, right}) require(job && strchr("ASON", job));
  require(left != 'O' || right != 'O');
  const Index rank = smaller(m, n), columns = left == 'A' ? m : left == 'S' ? rank : 0, rows = right == 'A' ? n : right == 'S' ? rank : 0;
  Staged<T> A(handle, a, m, n, lda), U(handle, u, m, columns, columns ? ldu : larger(m, 1), Staged<T>::blank);
  Staged<T> VT(handle, vt, rows, n, rows ? ldvt : 1, Staged<T>::blank);
  auto S = output_vector(handle, s, rank);
  const int result = lapack_with_work<T>("gesvd", "gesvd", 5 * rank, left, right, m, n, A.data(), A.step(), S.data(), U.data(),
                                         U.step(), VT.data(), VT.step());
  finish(handle, info, result, A, S, U, VT);
}

// Gives V itself and not its adjoint. The counts are of the values and of the vectors that are kept.
template <typename T>
double leading_triples(Handle handle, cusolverEigMode_t job, Index m, Index n, const T* a, Index lda, RealOf<T>* s, Index values,
                       T* u, Index ldu, Index lefts, T* v, Index ldv, Index rights, int* info) {
  const bool has_vectors = letter_of(job) == 'V';
  const Index rank = smaller(m, n), rows = larger(rights, rank);
  Staged<T> A(handle, a, m, n, lda), U(handle, u, m, has_vectors ? lefts : 0, has_vectors ? ldu : larger(m, 1), Staged<T>::blank);
  Staged<T> V(handle, v, n, has_vectors ? rights : 0, has_vectors ? ldv : larger(n, 1), Staged<T>::blank);
  auto S = output_vector(handle, s, values);
  S.values.resize(rank + 1), U.values.resize(m * larger(lefts, rank) + 1);
  std::vector<OnHost<T>> adjoint(rows * n + 1);
  auto job_for = [&](Index count) { return !has_vectors ? 'N' : count > rank ? 'A' : 'S'; };
  const int result = lapack_with_work<T>("gesvd", "gesvd", 5 * rank, job_for(lefts), job_for(rights), m, n, A.data(), A.step(),
                                         S.data(), U.data(), U.step(), adjoint.data(), larger(rows, 1));
  for (Index column = 0; column < V.columns; ++column)
    for (Index row = 0; row < n; ++row) V.at(row, column) = conjugated(adjoint[row * rows + column]);
  finish(handle, info, result, S, U, V);
  double dropped = 0;
  for (Index i = values; i < rank; ++i) dropped = std::hypot(dropped, double(S.values[i]));
  return dropped;
}

template <typename T>
void gesvdj(Handle handle, cusolverEigMode_t job, int is_thin, int m, int n, T* a, int lda, RealOf<T>* s, T* u, int ldu, T* v,
            int ldv, void*, int, int* info, gesvdjInfo_t) {
  const Index rank = smaller(m, n);
  leading_triples<T>(handle, job, m, n, a, lda, s, rank, u, ldu, is_thin ? rank : m, v, ldv, is_thin ? rank : n, info);
}

template <typename T>
void gesvdj_batched(Handle handle, cusolverEigMode_t job, int m, int n, T* a, int lda, RealOf<T>* s, T* u, int ldu, T* v, int ldv,
                    void*, int, int* info, gesvdjInfo_t, int batch) {
  require(batch >= 0);
  for (Index i = 0; i < batch; ++i)
    gesvdj(handle, job, false, m, n, a + i * lda * n, lda, s + i * smaller(m, n), u + i * ldu * m, ldu, v + i * ldv * n, ldv,
           nullptr, 0, info + i, nullptr);
}

template <typename T>
void gesvda(Handle handle, cusolverEigMode_t job, int rank, int m, int n, const T* a, int lda, Index a_step, RealOf<T>* s,
            Index s_step, T* u, int ldu, Index u_step, T* v, int ldv, Index v_step, void*, int, int* info, double* residuals, int batch) {
  require(batch >= 0 && rank <= n && n <= m);
  for (Index i = 0; i < batch; ++i) {
    const double dropped = leading_triples<T>(handle, job, m, n, a + i * a_step, lda, s + i * s_step, rank, u + i * u_step, ldu,
                                              rank, v + i * v_step, ldv, rank, info + i);
    if (residuals) residuals[i] = dropped;
  }
}

}  // namespace coclpy::libraries::solver
