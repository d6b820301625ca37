// cuSOLVER's calls, with the 64-bit forms that name their types at run time.
#include "factors.cuh"
#include "refactorisation.cuh"
#include "sparse.cuh"
#include "spectra.cuh"

struct cusolverDnParams {};
struct syevjInfo {};
struct gesvdjInfo {};

namespace coclpy::libraries::solver {

using Status = cusolverStatus_t;
using Params = cusolverDnParams_t;
using Type = cudaDataType;

inline Status translate(Failure failure) {
  constexpr Status kStatuses[] = {CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_INVALID_VALUE, CUSOLVER_STATUS_NOT_SUPPORTED,
                                  CUSOLVER_STATUS_ALLOC_FAILED, CUSOLVER_STATUS_EXECUTION_FAILED};
  return kStatuses[int(failure)];
}

inline void get_version(int* version) { given(version) = CUSOLVER_VERSION; }
constexpr auto get_property = version_part<CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH>;

template <typename Result>
void without_sweeps(Handle, void*, Result* result) { given(result) = 0; }

inline Type real_type(Type type) { return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type; }

// Runs `call` with T as the type of A, if the other types agree.
#define COCLPY_TYPED(do_agree, ...)                \
  require(do_agree);                               \
  with_element_type(type, [&](auto* none) {        \
    using T = std::remove_pointer_t<decltype(none)>; \
    __VA_ARGS__;                                   \
  })
#define COCLPY_BUFFERS Type computed, void*, size_t, void*, size_t, int* info

inline void any_potrf(Handle handle, Params, cublasFillMode_t fill, Index n, Type type, void* a, Index lda, COCLPY_BUFFERS) {
  COCLPY_TYPED(computed == type, potrf(handle, fill, n, (T*)a, lda, nullptr, 0, info));
}

inline void any_potrs(Handle handle, Params, cublasFillMode_t fill, Index n, Index sides, Type type, const void* a, Index lda,
                      Type b_type, void* b, Index ldb, int* info) {
  COCLPY_TYPED(b_type == type, potrs(handle, fill, n, sides, (const T*)a, lda, (T*)b, ldb, info));
}

inline void any_getrf(Handle handle, Params, Index m, Index n, Type type, void* a, Index lda, int64_t* pivots, COCLPY_BUFFERS) {
  COCLPY_TYPED(computed == type, getrf(handle, m, n, (T*)a, lda, nullptr, pivots, info));
}

inline void any_getrs(Handle handle, Params, cublasOperation_t operation, Index n, Index sides, Type type, const void* a, Index lda,
                      const int64_t* pivots, Type b_type, void* b, Index ldb, int* info) {
  COCLPY_TYPED(b_type == type, getrs(handle, operation, n, sides, (const T*)a, lda, pivots, (T*)b, ldb, info));
}

inline void any_geqrf(Handle handle, Params, Index m, Index n, Type type, void* a, Index lda, Type tau_type, void* tau, COCLPY_BUFFERS) {
  COCLPY_TYPED(computed == type && tau_type == type, geqrf(handle, m, n, (T*)a, lda, (T*)tau, nullptr, 0, info));
}

inline void any_syev_batched(Handle handle, Params, cusolverEigMode_t job, cublasFillMode_t fill, Index n, Type type, void* a,
                             Index lda, Type w_type, void* w, COCLPY_BUFFERS, Index batch = 1) {
  COCLPY_TYPED(computed == type && w_type == real_type(type),
               syevj(handle, job, fill, n, (T*)a, lda, (RealOf<T>*)w, nullptr, 0, info, nullptr, batch));
}

template <typename... Arguments>
void any_syevd(Arguments... arguments) { any_syev_batched(arguments...); }

inline void any_gesvd(Handle handle, Params, char left, char right, Index m, Index n, Type type, void* a, Index lda, Type s_type,
                      void* s, Type u_type, void* u, Index ldu, Type vt_type, void* vt, Index ldvt, COCLPY_BUFFERS) {
  COCLPY_TYPED(computed == type && s_type == real_type(type) && u_type == type && vt_type == type,
               gesvd(handle, left, right, m, n, (T*)a, lda, (RealOf<T>*)s, (T*)u, ldu, (T*)vt, ldvt, nullptr, 0, nullptr, info));
}

inline void any_geev(Handle handle, Params, cusolverEigMode_t left, cusolverEigMode_t right, Index n, Type type, void* a, Index lda,
                     Type w_type, void* w, Type vl_type, void* vl, Index ldvl, Type vr_type, void* vr, Index ldvr, COCLPY_BUFFERS) {
  COCLPY_TYPED(computed == type && (w_type == type || real_type(w_type) == type) && (!left || vl_type == type) && (!right || vr_type == type),
               geev(handle, left, right, n, (T*)a, lda, w_type != type, (T*)w, (T*)vl, ldvl, (T*)vr, ldvr, info));
}

COCLPY_CUSOLVER_CALLS(COCLPY_DEFINE)
COCLPY_CUSOLVER_DENSE(COCLPY_DEFINE)
COCLPY_CUSOLVER_SPARSE(COCLPY_DEFINE)
COCLPY_CUSOLVER_STEPS(COCLPY_DEFINE)
COCLPY_CUSOLVER_REFACTOR(COCLPY_DEFINE)

}  // namespace coclpy::libraries::solver
