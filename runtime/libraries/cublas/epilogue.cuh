// What cuBLASLt does to a product: scales, bias, activations and their gradients.
#pragma once

#include "any_matrix.cuh"

namespace coclpy::libraries::blas {

// The bits that cublasLtEpilogue_t's values are made of.
enum EpilogueBits : unsigned {
  kRelu = 2, kBias = 4, kReluGradient = 8, kBiasGradient = 16, kGelu = 32, kGeluGradient = 64, kAux = 128,
  kGradientOfA = 256, kGradientOfB = 512,
};

// A factor that is one number, or one for each row.
struct RowFactor {
  Scalar<float> scalar;
  AnyMatrix rows;

  __device__ float get(Index i, Index batch) const { return rows.exists() ? rows.get(i, 0, batch) : scalar.get(); }
};

struct Epilogue {
  unsigned bits;
  RowFactor alpha, beta;
  AnyMatrix c, d, bias, aux;
  unsigned char* mask;  // ReLU's auxiliary matrix, of one bit for each element.
  Index mask_leading, mask_step;
  const float *scales[4], *aux_scale;
  float *largest, *aux_largest;

  __device__ float before_activation(float product, Index i, Index j, Index batch) const {
    const float kept = beta.get(i, batch);
    float value = alpha.get(i, batch) * (scale(scales[0]) * scale(scales[1])) * product;
    if (kept != 0) value += kept * scale(scales[2]) * c.get(i, j, batch);
    return bits & kBias ? value + bias.get(i, 0, batch) : value;
  }

  __device__ Index mask_bit(Index i, Index j, Index batch) const { return batch * mask_step + j * mask_leading + i; }

  // Stores one element of D, and returns it unrounded.
  __device__ float finish(float product, Index i, Index j, Index batch) const {
    float value = before_activation(product, i, j, batch);
    if (bits & kGelu && bits & kAux) store(aux, aux_scale, aux_largest, i, j, batch, value);
    if (bits & kRelu) value = fmaxf(value, 0);
    if (bits & kGelu) value *= 0.5f * (1 + gelu_tangent(value));
    if (bits & kReluGradient && !(mask[mask_bit(i, j, batch) / 8] >> i % 8 & 1)) value = 0;
    if (bits & kGeluGradient) value *= gelu_slope(aux.get(i, j, batch));
    store(d, scales[3], largest, i, j, batch, value);
    return value;
  }

 private:
  static constexpr float kRootOfTwoOverPi = 0.7978845608f, kCubic = 0.044715f;

  static __device__ float scale(const float* factor) { return factor ? *factor : 1; }
  static __device__ float gelu_tangent(float x) { return tanhf(kRootOfTwoOverPi * (x + kCubic * x * x * x)); }

  static __device__ float gelu_slope(float x) {
    const float tangent = gelu_tangent(x);
    return 0.5f * (1 + tangent + x * (1 - tangent * tangent) * kRootOfTwoOverPi * (1 + 3 * kCubic * x * x));
  }

  static __device__ void store(const AnyMatrix& to, const float* factor, float* largest, Index i, Index j, Index batch,
                               float value) {
    if (largest) atomicMax(reinterpret_cast<unsigned*>(largest), __float_as_uint(fabsf(value)));
    to.set(i, j, batch, value * scale(factor));
  }
};

// sums[i] = the sum of row i.
inline void sum_rows(Queue queue, AnyMatrix sums, AnyMatrix matrix, Index rows, Index columns, Index batches) {
  for_each_cell(queue, rows, 1, batches, [=] __device__(Index i, Index, Index batch) {
    float sum = 0;
    for (Index j = 0; j < columns; ++j) sum += matrix.get(i, j, batch);
    sums.set_wide(i, 0, batch, sum);
  });
}

inline void apply(Queue queue, Epilogue epilogue, Matrix<float> product, Index batches) {
  const Index rows = product.rows, columns = product.columns;
  float* values = product.cells.data;
  for (float* largest : {epilogue.largest, epilogue.aux_largest})
    if (largest) check(cudaMemsetAsync(largest, 0, sizeof *largest, queue.stream));
  if (epilogue.bits & kRelu && epilogue.bits & kAux)
    for_each_cell(queue, divide_up(rows, 8), columns, batches, [=] __device__(Index byte, Index j, Index batch) {
      unsigned positive = 0;
      for (Index i = 8 * byte; i < smaller(8 * byte + 8, rows); ++i)
        positive |= (epilogue.before_activation(values[(batch * columns + j) * rows + i], i, j, batch) > 0) << i % 8;
      epilogue.mask[epilogue.mask_bit(8 * byte, j, batch) / 8] = positive;
    });
  for_each_cell(queue, rows, columns, batches, [=] __device__(Index i, Index j, Index batch) {
    float& value = values[(batch * columns + j) * rows + i];
    const float result = epilogue.finish(value, i, j, batch);
    if (epilogue.bits & kBiasGradient) value = result;
  });
  if (epilogue.bits & kBiasGradient) sum_rows(queue, epilogue.bias, any_matrix(product), rows, columns, batches);
}

}  // namespace coclpy::libraries::blas
