// cuBLASLt's matmul: GemmEx where that is all of it, and otherwise a product in floats and an epilogue.
#pragma once

#include "epilogue.cuh"
#include "matmul_descriptors.cuh"
#include "mixed.cuh"

namespace coclpy::libraries::blas {

class Matmul {
 public:
  Matmul(cublasLtMatmulDesc_t how, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
         cublasLtMatrixLayout_t d)
      : how_(opened<MatmulDesc>(how)), a_(opened<MatrixLayout>(a)), b_(opened<MatrixLayout>(b)),
        c_(opened<MatrixLayout>(c ? c : d)), d_(opened<MatrixLayout>(d)), m_(d_.rows), n_(d_.columns),
        k_(how_.operations[0] ? a_.rows : a_.columns), batches_(d_.batches) {
    for (const MatrixLayout* layout : {&a_, &b_, &c_, &d_}) {
      require(layout->order <= CUBLASLT_ORDER_ROW && !layout->plane_offset, Failure::not_supported);
      require((layout->rows | layout->columns | layout->leading) <= INT_MAX, Failure::not_supported);
      require(layout->leading >= Index(layout->is_by_rows() ? layout->columns : layout->rows));
      require(layout->batches == batches_ && batches_ >= 0);
    }
    require(has_shape(a_, how_.operations[0], m_, k_) && has_shape(b_, how_.operations[1], k_, n_) &&
            has_shape(c_, CUBLAS_OP_N, m_, n_));
    require(how_.operations[2] == CUBLAS_OP_N && how_.fill == CUBLAS_FILL_MODE_FULL, Failure::not_supported);
    require(is_in_floats() || (is_plain() && have_one_layout(c_, d_)), Failure::not_supported);
  }

  void run(Queue queue, const void* alpha, const void* a, const void* b, const void* beta, const void* c, void* d) const {
    if (!m_ || !n_ || !batches_) return;
    require(alpha && d && (!k_ || (a && b)));
    const Call call{queue, how_.pointer_mode == CUBLASLT_POINTER_MODE_HOST};
    const bool is_direct = is_plain() && have_one_layout(c_, d_) && a_.type == b_.type && narrow_size(a_.type) != 1;
    if (!is_direct) return run_in_floats(call, alpha, a, b, beta, c, d);
    if (c && c != d) copy_addend(queue, c, d);
    multiply_mixed(call, how_.compute, product(alpha, {a, a_}, {b, b_}, beta, {d, d_}));
  }

 private:
  struct Operand {
    const void* data;
    MatrixLayout layout;
  };

  static bool has_shape(const MatrixLayout& layout, cublasOperation_t operation, uint64_t rows, uint64_t columns) {
    return operation ? layout.rows == columns && layout.columns == rows : layout.rows == rows && layout.columns == columns;
  }

  static bool have_one_layout(const MatrixLayout& a, const MatrixLayout& b) { return a.type == b.type && a.order == b.order; }

  bool is_in_floats() const {
    return plain(how_.compute) <= CUBLAS_COMPUTE_32F && narrow_size(a_.type) && narrow_size(b_.type) &&
           narrow_size(c_.type) && narrow_size(d_.type);
  }

  bool is_plain() const {
    const auto& s = how_.scales;
    return how_.epilogue == CUBLASLT_EPILOGUE_DEFAULT && how_.pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE &&
           !(s[0] || s[1] || s[2] || s[3] || how_.largest) &&
           (how_.scale_type == CUDA_R_16F) == (plain(how_.compute) == CUBLAS_COMPUTE_16F) &&
           (how_.scale_type == CUDA_R_32I) == (plain(how_.compute) == CUBLAS_COMPUTE_32I);
  }

  // A matrix by rows is its transpose by columns.
  MixedProduct product(const void* alpha, Operand a, Operand b, const void* beta, Operand out) const {
    const bool swaps = out.layout.is_by_rows();
    const auto operation = [&](const Operand& factor, cublasOperation_t asked) {
      if (factor.layout.is_by_rows() == swaps) return asked;
      require(asked != CUBLAS_OP_C || narrow_size(factor.layout.type), Failure::not_supported);
      return asked == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
    };
    const auto untyped = [](const Operand& it) {
      return Untyped{it.data, it.layout.type, int(it.layout.leading), it.layout.batch_step};
    };
    MixedProduct p{operation(a, how_.operations[0]), operation(b, how_.operations[1]), int(m_), int(n_), int(k_),
                   alpha, untyped(a), untyped(b), beta, untyped(out), int(batches_)};
    if (swaps) std::swap(p.transa, p.transb), std::swap(p.m, p.n), std::swap(p.a, p.b);
    return p;
  }

  void copy_addend(Queue queue, const void* c, void* d) const {
    const cudaDataType type = d_.type;
    const size_t size = narrow_size(type) ? narrow_size(type) : type == CUDA_R_32I ? 4 : type == CUDA_C_64F ? 16 : 8;
    for (Index batch = 0; batch < batches_; ++batch)
      check(cudaMemcpy2DAsync(static_cast<char*>(d) + batch * d_.batch_step * size, d_.leading * size,
                              static_cast<const char*>(c) + batch * c_.batch_step * size, c_.leading * size,
                              (d_.is_by_rows() ? n_ : m_) * size, d_.is_by_rows() ? m_ : n_, cudaMemcpyDefault, queue.stream));
  }

  Operand as_type(Queue queue, Operand factor, cudaDataType type) const {
    const MatrixLayout& old = factor.layout;
    if (old.type == type) return factor;
    const MatrixLayout layout{type, old.rows, old.columns, Index(old.rows), CUBLASLT_ORDER_COL, old.batches,
                              Index(old.rows * old.columns)};
    const void* data = queue.workspace.take<char>(layout.batch_step * batches_ * narrow_size(type));
    for_each_cell(queue, old.rows, old.columns, batches_,
                  [from = old.view(factor.data), to = layout.view(data)] __device__(Index i, Index j, Index batch) {
                    to.set_wide(i, j, batch, from.get(i, j, batch));
                  });
    return {data, layout};
  }

  RowFactor factor(Call call, const void* pointer, bool is_alpha) const {
    const int mode = how_.pointer_mode;
    if (mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO && !is_alpha) return {};
    call.host_scalars |= mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST && !is_alpha;
    require(pointer != nullptr);
    if (!call.host_scalars)
      return {{}, any_matrix(pointer, how_.scale_type, mode > CUBLASLT_POINTER_MODE_DEVICE, 0, is_alpha ? how_.alpha_step : 0)};
    return {how_.scale_type == CUDA_R_16F ? widened<float, __half>(call, pointer) : widened<float, float>(call, pointer)};
  }

  Epilogue epilogue(Call call, const void* alpha, const void* beta, const void* c, void* d) const {
    const unsigned bits = how_.epilogue;
    const auto type_or_own = [&](int type) {
      return type >= 0 ? cudaDataType(type) : narrow_size(d_.type) > 1 ? d_.type : c_.type;
    };
    require(how_.bias || !(bits & (kBias | kBiasGradient | kGradientOfA | kGradientOfB)));
    require(!(bits & kAux) || (how_.aux && how_.aux_leading >= m_));
    require(!(bits & kAux) || !(bits & (kRelu | kReluGradient)) || (how_.aux_leading | how_.aux_step) % 8 == 0);
    const auto& s = how_.scales;
    return {bits, factor(call, alpha, true), factor(call, beta, false), c_.view(c), d_.view(d),
            any_matrix(how_.bias, type_or_own(how_.bias_type), 1, 0, how_.bias_step),
            any_matrix(how_.aux, type_or_own(how_.aux_type), 1, how_.aux_leading, how_.aux_step),
            static_cast<unsigned char*>(how_.aux), how_.aux_leading, how_.aux_step,
            {s[0], s[1], s[2], s[3]}, how_.aux_scale, how_.largest, how_.aux_largest};
  }

  void run_in_floats(Call call, const void* alpha, const void* a, const void* b, const void* beta, const void* c, void* d) const {
    const Epilogue last_steps = epilogue(call, alpha, beta, c, d);
    // Halves hold every number of 8 bits.
    const bool are_bytes = narrow_size(a_.type) == 1 && narrow_size(b_.type) == 1;
    const cudaDataType type = are_bytes ? CUDA_R_16F : a_.type == b_.type ? a_.type : CUDA_R_32F;
    const Matrix<float> sums = temporary<float>(call, m_, n_, batches_);
    const MatrixLayout layout{CUDA_R_32F, d_.rows, d_.columns, m_, CUBLASLT_ORDER_COL, d_.batches, m_ * n_};
    const float one = 1, zero = 0;
    multiply_mixed(Call{call, true}, CUBLAS_COMPUTE_32F,
                   product(&one, as_type(call, {a, a_}, type), as_type(call, {b, b_}, type), &zero, {sums.cells.data, layout}));
    apply(call, last_steps, sums, batches_);
    const AnyMatrix left = a_.view(a), right = b_.view(b);
    if (last_steps.bits & kGradientOfA)
      sum_rows(call, last_steps.bias, how_.operations[0] ? left.transposed() : left, m_, k_, batches_);
    if (last_steps.bits & kGradientOfB)
      sum_rows(call, last_steps.bias, how_.operations[1] ? right : right.transposed(), n_, k_, batches_);
  }

  const MatmulDesc& how_;
  const MatrixLayout &a_, &b_, &c_, &d_;
  const Index m_, n_, k_, batches_;
};

extern "C" {

// Programs also pass a cuBLAS handle as this one.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return cublasCreate_v2(reinterpret_cast<cublasHandle_t*>(handle)); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle)); }
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
const char* cublasLtGetStatusName(cublasStatus_t status) { return describe(status).name; }
const char* cublasLtGetStatusString(cublasStatus_t status) { return describe(status).description; }

cublasStatus_t cublasLtMatmulAlgoCheck(COCLPY_LT_PROBLEM, const cublasLtMatmulAlgo_t*, cublasLtMatmulHeuristicResult_t* result) {
  return access(reinterpret_cast<cublasHandle_t>(handle), [&] {
    Matmul checked(matmul, A, B, C, D);
    given(result) = {{}, 0, CUBLAS_STATUS_SUCCESS, 1, {}};
  });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(COCLPY_LT_PROBLEM, cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  if (!preference || !found || wanted < 1) return CUBLAS_STATUS_INVALID_VALUE;
  const cublasStatus_t status = cublasLtMatmulAlgoCheck(handle, matmul, A, B, C, D, nullptr, results);
  *found = status == CUBLAS_STATUS_SUCCESS;
  return status;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void* alpha, const void* A,
                              cublasLtMatrixLayout_t Adesc, const void* B, cublasLtMatrixLayout_t Bdesc, const void* beta,
                              const void* C, cublasLtMatrixLayout_t Cdesc, void* D, cublasLtMatrixLayout_t Ddesc,
                              const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return status_of(translate, [&] {
    require(handle != nullptr, Failure::not_initialised);
    const Matmul problem(matmul, Adesc, Bdesc, Cdesc, Ddesc);
    reinterpret_cast<cublasHandle_t>(handle)->run_in(stream, [&](Queue queue) { problem.run(queue, alpha, A, B, beta, C, D); });
  });
}

}  // extern "C"
}  // namespace coclpy::libraries::blas
