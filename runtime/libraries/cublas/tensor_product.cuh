// Products of 16-bit matrices on tensor cores, summed in floats.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "any_matrix.cuh"
#include "clblast.cuh"
#include "dense_product.cuh"

namespace coclpy::libraries::blas {

// A block of four warps makes a square of the result, a step of the inner dimension at a time.
constexpr int kSquare = 128, kWarpSquare = 64, kStep = 32, kSquareThreads = 128;
constexpr int kPiece = 8, kPiecesPerLine = kStep / kPiece, kLinesPerRound = kSquareThreads / kPiecesPerLine;
constexpr int kRounds = kSquare / kLinesPerRound, kStages = 3;

// Lines that are adjacent along the inner dimension, in aligned pieces of 16 bytes.
struct PackedLines {
  const uint4* pieces;
  Index line_step, batch_step;
  int count;
};

struct TensorProduct {
  PackedLines factors[2];  // a's rows, and b's columns.
  int pieces_deep;
  Scalar<float> alpha, beta;
  AnyMatrix c;
};

// The permutation puts one piece of eight neighbouring lines in eight different banks.
inline __device__ int piece_at(int line, int piece) { return line * kPiecesPerLine + (piece ^ (line >> 1 & 3)); }

inline __device__ void load_tiles(unsigned (&words)[4], const uint4* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "l"(row) : "memory");
}

template <typename T>
__device__ void add_tile_product(float (&sums)[4], const unsigned (&tall)[4], const unsigned* narrow) {
#define COCLPY_MMA(type)                                                                                           \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 "                                      \
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                   \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                        \
               : "r"(tall[0]), "r"(tall[1]), "r"(tall[2]), "r"(tall[3]), "r"(narrow[0]), "r"(narrow[1]))
  if constexpr (std::is_same_v<T, __half>) COCLPY_MMA("f16");
  else COCLPY_MMA("bf16");
#undef COCLPY_MMA
}

// The instruction's rows are the result's columns, so that a lane's pair of sums lies together.
template <typename T>
__global__ void __launch_bounds__(kSquareThreads, 2) tensor_kernel(TensorProduct p) {
  __shared__ uint4 stages[kStages][2][kSquare * kPiecesPerLine];
  const unsigned down = divide_up(p.factors[0].count, kSquare), across = divide_up(p.factors[1].count, kSquare);
  const int corner[] = {int(blockIdx.x % down * kSquare), int(blockIdx.x / down % across * kSquare)};
  const int batch = blockIdx.x / down / across, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int top = warp % 2 * kWarpSquare, side = warp / 2 * kWarpSquare;
  const int own_line = threadIdx.x / kPiecesPerLine, own_piece = threadIdx.x % kPiecesPerLine;
  const float alpha = p.alpha.get(), beta = p.beta.get();
  const int pieces_deep = alpha == 0 ? 0 : p.pieces_deep;

  // Lines past the last repeat it, and their sums are dropped.
  const uint4* sources[2][kRounds];
  const auto each_share = [&](auto visit) {
#pragma unroll
    for (int n = 0; n < 2 * kRounds; ++n) visit(n / kRounds, n % kRounds, n % kRounds * kLinesPerRound + own_line);
  };
  each_share([&](int factor, int round, int line) {
    const PackedLines& lines = p.factors[factor];
    sources[factor][round] = lines.pieces + batch * lines.batch_step + own_piece +
                             min(corner[factor] + line, lines.count - 1) * lines.line_step;
  });
  const auto fetch = [&](int first, int stage) {
    const bool is_inside = first + own_piece < pieces_deep;
    each_share([&](int factor, int round, int line) {
      __pipeline_memcpy_async(&stages[stage][factor][piece_at(line, own_piece)], sources[factor][round] + (is_inside ? first : -own_piece),
                              sizeof(uint4), is_inside ? 0 : sizeof(uint4));
    });
    __pipeline_commit();
  };

  float sums[4][8][4] = {};
  fetch(0, 0);
  fetch(kPiecesPerLine, 1);
#pragma unroll 1
  for (int done = 0, turn = 0; done < pieces_deep; done += kPiecesPerLine, turn = turn == kStages - 1 ? 0 : turn + 1) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();
    fetch(done + (kStages - 1) * kPiecesPerLine, turn ? turn - 1 : kStages - 1);
    const auto& stage = stages[turn];
#pragma unroll
    for (int piece = 0; piece < kPiecesPerLine; piece += 2) {
      unsigned rows[4][4], columns[4];
#pragma unroll
      for (int i = 0; i < 4; ++i)
        load_tiles(rows[i], &stage[0][piece_at(top + 16 * i + lane / 16 * 8 + lane % 8, piece + lane / 8 % 2)]);
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        load_tiles(columns, &stage[1][piece_at(side + 16 * j + lane % 16, piece + lane / 16)]);
#pragma unroll
        for (int i = 0; i < 8; ++i) add_tile_product<T>(sums[j][i], columns, rows[i / 2] + i % 2 * 2);
      }
    }
  }

  // The sums pass through shared memory, so that a warp stores neighbouring elements.
  __pipeline_wait_prior(0);
  const AnyMatrix c = p.c;
  constexpr int kStride = kWarpSquare + 8;
  float* strip = reinterpret_cast<float*>(stages) + warp * 16 * kStride;
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    __syncthreads();
#pragma unroll
    for (int n = 0; n < 16; ++n)
      *reinterpret_cast<float2*>(&strip[(n % 2 * 8 + lane / 4) * kStride + n / 2 * 8 + lane % 4 * 2]) = {
          sums[j][n / 2][n % 2 * 2], sums[j][n / 2][n % 2 * 2 + 1]};
    __syncthreads();
#pragma unroll 4
    for (int n = 0; n < 32; ++n) {
      const int i = n % 2 * 32 + lane, row = corner[0] + top + i, column = corner[1] + side + 16 * j + n / 2;
      if (row >= p.factors[0].count || column >= p.factors[1].count) continue;
      const float kept = beta == 0 ? 0 : beta * c.get(row, column, batch);
      c.set_wide(row, column, batch, alpha * strip[n / 2 * kStride + i] + kept);
    }
  }
}

// Each block turns a square of elements, so that both its reads and its writes are of neighbours.
__global__ void pack_lines_kernel(Lines<unsigned short> lines, int depth, int padded_depth, unsigned short* out) {
  __shared__ unsigned short square[32][34];
  const unsigned down = divide_up(lines.count, 32), deep = divide_up(padded_depth, 32);
  const int line = blockIdx.x % down * 32, k = blockIdx.x / down % deep * 32, batch = blockIdx.x / down / deep;
  const unsigned short* origin = lines.cells.origin(batch);
  const int x = threadIdx.x % 32;
  for (int y = threadIdx.x / 32; y < 32; y += kBlockThreads / 32) {
    const int i = lines.cells.row_step == 1 ? x : y, j = x + y - i;
    square[i][j] = lines.get(origin, line + i, k + j, depth);
  }
  __syncthreads();
  for (int y = threadIdx.x / 32; y < 32; y += kBlockThreads / 32)
    if (line + y < lines.count && k + x < padded_depth)
      out[(Index(batch) * lines.count + line + y) * padded_depth + k + x] = square[y][x];
}

template <typename T>
PackedLines packed_rows(Queue queue, const Matrix<T>& matrix, Index batches) {
  const Dense<T> cells = matrix.dense();
  const Index places = cells.row_step | cells.batch_step | matrix.columns | Index(cells.data + cells.offset) / 2;
  if (!cells.table && cells.column_step == 1 && places % kPiece == 0)
    return {reinterpret_cast<const uint4*>(cells.data + cells.offset), cells.row_step / kPiece, cells.batch_step / kPiece,
            int(matrix.rows)};
  const Index deep = divide_up(matrix.columns, kPiece);
  uint4* pieces = queue.workspace.take<uint4>(deep * matrix.rows * batches);
  launch(pack_lines_kernel, unsigned(divide_up(matrix.rows, 32) * divide_up(deep * kPiece, 32) * batches), kBlockThreads,
         queue.stream, {__builtin_bit_cast(Dense<unsigned short>, cells), int(matrix.rows)}, int(matrix.columns),
         int(deep * kPiece), reinterpret_cast<unsigned short*>(pieces));
  return {pieces, deep, deep * matrix.rows, int(matrix.rows)};
}

// False if it has left the work to the kernels for floats.
template <typename T, typename Out>
bool multiply_on_tensor_cores(Queue queue, Scalar<float> alpha, Matrix<T> a, Matrix<T> b, Scalar<float> beta,
                              Matrix<Out> c, Index batches) {
  int is_hardware;
  check(coclpyHasTensorCores(&is_hardware));
  if (!(is_hardware || clblast::chosen("tensor")) || !(c.rows && c.columns && a.columns && batches)) return false;
  const TensorProduct product{{packed_rows(queue, a, batches), packed_rows(queue, b.transposed(), batches)},
                              int(divide_up(a.columns, kPiece)), alpha, beta, any_matrix(c)};
  const Index squares = divide_up(c.rows, kSquare) * divide_up(c.columns, kSquare) * batches;
  launch(tensor_kernel<T>, unsigned(squares), kSquareThreads, queue.stream, product);
  return true;
}

}  // namespace coclpy::libraries::blas
