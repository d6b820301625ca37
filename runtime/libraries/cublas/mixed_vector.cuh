// DotEx and its relatives. Half and bfloat16 vectors are widened to float in the workspace.
#pragma once

#include "mixed.cuh"
#include "vector.cuh"

namespace coclpy::libraries::blas {

// One call on vectors of n elements, stored as T and computed as Wide.
template <typename T, typename Wide>
struct VectorCall : Call {
  int n;

  Scalar<Wide> factor(const void* pointer) const { return scalar<Wide>(static_cast<const Wide*>(pointer)); }

  Vector<Wide> load(const void* data, int step) const {
    if constexpr (std::is_same_v<T, Wide>) return {static_cast<const T*>(data), n, step};
    else return {copy_as<Wide>(*this, column(static_cast<const T*>(data), n, step)).cells.data, n, 1};
  }

  void store(Vector<Wide> values, void* data, int step) const {
    if constexpr (!std::is_same_v<T, Wide>) convert(*this, column(values.first, n, 1), column(static_cast<T*>(data), n, step));
  }

  void dot(Vector<Wide> x, Vector<Wide> y, bool conjugated, void* result) const { finish(Dot<Wide>{x, y, conjugated}, result); }
  void norm(Vector<Wide> x, void* result) const { finish(Norm<Wide>{x}, result); }

 private:
  template <typename Reduction, typename Result = typename Reduction::Result>
  void finish(Reduction reduction, void* result) const {
    if constexpr (std::is_same_v<T, Wide>) {
      reduce(*this, n, reduction, static_cast<Result*>(result), host_scalars);
    } else {
      Result wide;
      reduce(*this, n, reduction, &wide, true);
      write(static_cast<T*>(result), T(wide));
    }
  }
};

template <typename Work>
cublasStatus_t run_on_vectors(cublasHandle_t handle, int n, cudaDataType type, cudaDataType execution, bool types_agree,
                              Work work) {
  return run(handle, [&](Call call) {
    bool narrow = type == CUDA_R_16F || type == CUDA_R_16BF;
    require(types_agree && execution == (narrow ? CUDA_R_32F : type), Failure::not_supported);
    n = std::max(n, 0);
    switch (type) {
      case CUDA_R_16F: return work(VectorCall<__half, float>{call, n});
      case CUDA_R_16BF: return work(VectorCall<__nv_bfloat16, float>{call, n});
      case CUDA_R_32F: return work(VectorCall<float, float>{call, n});
      case CUDA_R_64F: return work(VectorCall<double, double>{call, n});
      case CUDA_C_32F: return work(VectorCall<cuComplex, cuComplex>{call, n});
      case CUDA_C_64F: return work(VectorCall<cuDoubleComplex, cuDoubleComplex>{call, n});
      default: throw Failure::not_supported;
    }
  });
}

extern "C" {

#define COCLPY_DOT(name, conjugated)                                                                        \
  cublasStatus_t name(COCLPY_DOT_EX) {                                                                      \
    return run_on_vectors(handle, n, xType, executionType, yType == xType && resultType == xType,           \
                          [&](auto call) { call.dot(call.load(x, incx), call.load(y, incy), conjugated, result); }); \
  }
COCLPY_DOT(cublasDotEx, false)
COCLPY_DOT(cublasDotcEx, true)
#undef COCLPY_DOT

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx, void* result,
                            cudaDataType resultType, cudaDataType executionType) {
  cudaDataType real = xType == CUDA_C_32F ? CUDA_R_32F : xType == CUDA_C_64F ? CUDA_R_64F : xType;
  return run_on_vectors(handle, incx > 0 ? n : 0, xType, executionType == real ? xType : executionType, resultType == real,
                        [&](auto call) { call.norm(call.load(x, std::max(incx, 1)), result); });
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType, const void* x,
                            cudaDataType xType, int incx, void* y, cudaDataType yType, int incy, cudaDataType executionType) {
  return run_on_vectors(handle, n, xType, executionType, yType == xType && alphaType == executionType, [&](auto call) {
    auto sum = call.load(y, incy);
    add_scaled(call, n, call.factor(alpha), call.load(x, incx), sum);
    call.store(sum, y, incy);
  });
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType, void* x,
                            cudaDataType xType, int incx, cudaDataType executionType) {
  return run_on_vectors(handle, n, xType, executionType, alphaType == executionType, [&](auto call) {
    if (incx <= 0) return;
    auto values = call.load(x, incx);
    scale(call, n, call.factor(alpha), values);
    call.store(values, x, incx);
  });
}

}  // extern "C"
}  // namespace coclpy::libraries::blas
