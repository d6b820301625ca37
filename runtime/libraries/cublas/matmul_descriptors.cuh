// cuBLASLt's descriptors, which live in the opaque structs of cublasLt.h.
#pragma once

#include <cstring>

#include "any_matrix.cuh"
#include "handle.cuh"

namespace coclpy::libraries::blas {

struct Attribute {
  void* place;
  size_t size;

  template <typename T>
  Attribute(T& field) : place(&field), size(sizeof field) {}
};

struct MatrixLayout {
  cudaDataType type;
  uint64_t rows, columns;
  int64_t leading;
  int32_t order = CUBLASLT_ORDER_COL, batches = 1;
  int64_t batch_step = 0, plane_offset = 0;

  Attribute attribute(unsigned number) {
    const Attribute all[] = {type, order, rows, columns, leading, batches, batch_step, plane_offset};
    require(number < std::size(all));
    return all[number];
  }

  bool is_by_rows() const { return order == CUBLASLT_ORDER_ROW; }

  AnyMatrix view(const void* data) const {
    const AnyMatrix stored = any_matrix(data, type, 1, leading, batch_step);
    return is_by_rows() ? stored.transposed() : stored;
  }
};

struct MatmulDesc {
  cublasComputeType_t compute;
  cudaDataType scale_type;
  int32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t operations[3] = {};
  int32_t fill = CUBLAS_FILL_MODE_FULL, processors = 0;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  int32_t bias_type = -1, aux_type = -1;  // Negative for the result's own.
  void *bias = nullptr, *aux = nullptr;
  int64_t bias_step = 0, aux_leading = 0, aux_step = 0, alpha_step = 0;
  const float *scales[4] = {}, *aux_scale = nullptr;
  float *largest = nullptr, *aux_largest = nullptr;
  int8_t sums_fast = 0;

  Attribute attribute(unsigned number) {
    require(number != 9 && number != 16);
    const Attribute all[] = {compute,    scale_type, pointer_mode, operations[0], operations[1], operations[2], fill,
                             epilogue,   bias,       bias_step,    aux,           aux_leading,   aux_step,      alpha_step,
                             processors, scales[0],  scales[1],    scales[2],     scales[3],     largest,       aux_type,
                             aux_scale,  aux_largest, sums_fast,   bias_type};
    number -= (number > 9) + (number > 16);
    require(number < std::size(all), Failure::not_supported);
    return all[number];
  }
};

// It only narrows a search, and there is one algorithm.
struct MatmulPreference {
  uint32_t search_mode = 0, reductions = 7, alignments[4] = {256, 256, 256, 256};
  uint64_t workspace = 0, implementations = ~0ull;
  float waves = 0;

  Attribute attribute(unsigned number) {
    if (number - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES < 4) return alignments[number - 5];
    switch (number) {
      case CUBLASLT_MATMUL_PREF_SEARCH_MODE: return search_mode;
      case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES: return workspace;
      case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK: return reductions;
      case CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT: return waves;
      case CUBLASLT_MATMUL_PREF_IMPL_MASK: return implementations;
      default: throw Failure::invalid_value;
    }
  }
};

template <typename Descriptor, typename Opaque>
Descriptor& opened(Opaque* opaque) {
  static_assert(sizeof(Descriptor) <= sizeof(Opaque));
  return given(reinterpret_cast<Descriptor*>(opaque));
}

inline void write_attribute(Attribute attribute, const void* value, size_t size) {
  require(value && size == attribute.size);
  memcpy(attribute.place, value, size);
}

inline void read_attribute(Attribute attribute, void* value, size_t size, size_t* written) {
  require(size ? value && size >= attribute.size : written != nullptr);
  if (size) memcpy(value, attribute.place, attribute.size);
  if (written) *written = attribute.size;
}

#define COCLPY_LT_DEFINE(name, Number, parameters, names)                                                          \
  extern "C" cublasStatus_t cublasLt##name##Init(cublasLt##name##_t place COCLPY_LT_LIST parameters) {             \
    return status_of(translate, [&] { opened<name>(place) = {COCLPY_LT_LIST names}; });                            \
  }                                                                                                                \
  extern "C" cublasStatus_t cublasLt##name##Create(cublasLt##name##_t* made COCLPY_LT_LIST parameters) {           \
    return status_of(translate, [&] {                                                                              \
      require(made != nullptr);                                                                                    \
      opened<name>(*made = new cublasLt##name##Opaque_t) = {COCLPY_LT_LIST names};                                 \
    });                                                                                                            \
  }                                                                                                                \
  extern "C" cublasStatus_t cublasLt##name##Destroy(cublasLt##name##_t descriptor) {                               \
    return status_of(translate, [&] { delete descriptor; });                                                       \
  }                                                                                                                \
  extern "C" cublasStatus_t cublasLt##name##SetAttribute(cublasLt##name##_t descriptor, Number number,             \
                                                         const void* value, size_t size) {                         \
    return status_of(translate, [&] { write_attribute(opened<name>(descriptor).attribute(number), value, size); }); \
  }                                                                                                                \
  extern "C" cublasStatus_t cublasLt##name##GetAttribute(cublasLt##name##_t descriptor, Number number, void* value, \
                                                         size_t size, size_t* written) {                           \
    return status_of(translate, [&] { read_attribute(opened<name>(descriptor).attribute(number), value, size, written); }); \
  }
COCLPY_LT_DESCRIPTORS(COCLPY_LT_DEFINE)
#undef COCLPY_LT_DEFINE

}  // namespace coclpy::libraries::blas
