// Products of 16-bit matrices on tensor cores, summed in floats.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "any_matrix.cuh"
#include "clblast.cuh"
#include "dense_product.cuh"

namespace coclpy::libraries::blas {

constexpr int kWarpSquare = 64, kPiece = 8;

// A block makes a tile of the result, a step of the inner dimension at a time. Each warp makes a square of it.
template <int Height, int PiecesPerLine>
struct TensorTile {
  static constexpr int kHeight = Height, kWidth = 128, kPieces = PiecesPerLine, kStages = 3;
  static constexpr int kThreads = kHeight * kWidth / kWarpSquare / kWarpSquare * 32;

  // The permutation puts one piece of eight neighbouring lines in eight different banks.
  static __device__ int at(int line, int piece) { return line * kPieces + (piece ^ (line * kPieces / 8 % kPieces)); }
};
// The large one takes 144 KB of shared memory, and reads a quarter less, in whole lines of the cache.
using SmallTile = TensorTile<128, 4>;
using LargeTile = TensorTile<256, 8>;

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
using WarpSums = float[4][8][4];

template <typename Pair, typename Convert>
__device__ void store_pairs(const WarpSums& sums, float alpha, char* corner, Index column_step, Convert convert) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int j = 0; j < 8; ++j) {
    // Naming the address space saves a test at each store.
    auto* pairs = (Pair*)(__attribute__((address_space(1))) Pair*)(corner + (8 * j + lane / 4) * column_step);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const float* two = sums[j / 2][i] + j % 2 * 2;
      pairs[4 * i + lane % 4] = convert(float2{alpha * two[0], alpha * two[1]});
    }
  }
}

// False unless the whole square is there to be overwritten, in aligned pairs.
inline __device__ bool store_directly(const TensorProduct& p, const WarpSums& sums, int row, int column, int batch) {
  const Dense<char>& c = p.c.bytes;
  const int size = narrow_size(p.c.type);
  char* corner = c.origin(batch) + row * c.row_step + column * c.column_step;
  if (p.beta.get() != 0 || c.row_step != size || (Index(corner) | c.column_step) & (2 * size - 1) ||
      row + kWarpSquare > p.factors[0].count || column + kWarpSquare > p.factors[1].count)
    return false;
  const float alpha = p.alpha.get();
  if (p.c.type == CUDA_R_32F) store_pairs<float2>(sums, alpha, corner, c.column_step, [](float2 it) { return it; });
  else if (p.c.type == CUDA_R_16F) store_pairs<__half2>(sums, alpha, corner, c.column_step, __float22half2_rn);
  else store_pairs<__nv_bfloat162>(sums, alpha, corner, c.column_step, __float22bfloat162_rn);
  return true;
}

// The sums pass through the warp's own strip of shared memory, so that it stores neighbouring elements.
constexpr int kStripStride = kWarpSquare + 8;
inline __device__ void store_through(float* strip, const TensorProduct& p, const WarpSums& sums, int top, int side, int batch) {
  const int lane = threadIdx.x % 32;
  const float alpha = p.alpha.get(), beta = p.beta.get();
  const AnyMatrix c = p.c;
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    __syncwarp();
#pragma unroll
    for (int n = 0; n < 16; ++n)
      *reinterpret_cast<float2*>(&strip[(n % 2 * 8 + lane / 4) * kStripStride + n / 2 * 8 + lane % 4 * 2]) = {
          sums[j][n / 2][n % 2 * 2], sums[j][n / 2][n % 2 * 2 + 1]};
    __syncwarp();
#pragma unroll 2
    for (int n = 0; n < 32; ++n) {
      const int i = n % 2 * 32 + lane, row = top + i, column = side + 16 * j + n / 2;
      if (row >= p.factors[0].count || column >= p.factors[1].count) continue;
      const float kept = beta == 0 ? 0 : beta * c.get(row, column, batch);
      c.set_wide(row, column, batch, alpha * strip[n / 2 * kStripStride + i] + kept);
    }
  }
}

template <typename T, typename Tile>
__global__ void __launch_bounds__(Tile::kThreads) tensor_kernel(TensorProduct p) {
  constexpr int kPieces = Tile::kPieces, kStages = Tile::kStages, kLines = Tile::kHeight + Tile::kWidth;
  constexpr int kLinesPerRound = Tile::kThreads / kPieces;
  __shared__ uint4 stages[kStages][kLines * kPieces];  // The first factor's lines, and then the second's.
  const unsigned down = divide_up(p.factors[0].count, Tile::kHeight), across = divide_up(p.factors[1].count, Tile::kWidth);
  const int corner[] = {int(blockIdx.x % down * Tile::kHeight), int(blockIdx.x / down % across * Tile::kWidth)};
  const int batch = blockIdx.x / down / across, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int top = warp / 2 * kWarpSquare, side = warp % 2 * kWarpSquare;
  const int own_line = threadIdx.x / kPieces, own_piece = threadIdx.x % kPieces;
  const int pieces_deep = p.alpha.get() == 0 ? 0 : p.pieces_deep;

  // What lies past the last line or the last piece is not read, and counts as zeros.
  const uint4* next[2];
#pragma unroll
  for (int factor = 0; factor < 2; ++factor) {
    const PackedLines& lines = p.factors[factor];
    next[factor] = lines.pieces + batch * lines.batch_step + (corner[factor] + own_line) * lines.line_step + own_piece;
  }
  const auto fetch = [&](int first, int stage) {
    uint4* target = &stages[stage][Tile::at(own_line, own_piece)];
#pragma unroll
    for (int factor = 0; factor < 2; ++factor) {
      const PackedLines& lines = p.factors[factor];
      const int lines_left = first + own_piece < pieces_deep ? lines.count - corner[factor] - own_line : 0;
      const uint4* source = next[factor];
#pragma unroll
      for (int line = 0; line < (factor ? Tile::kWidth : Tile::kHeight); line += kLinesPerRound) {
        __pipeline_memcpy_async(target, source, sizeof(uint4), line < lines_left ? 0 : sizeof(uint4));
        target += Tile::kThreads, source += kLinesPerRound * lines.line_step;
      }
      next[factor] += kPieces;
    }
    __pipeline_commit();
  };

  // While the warp multiplies one slice of 16, the next is on its way from shared memory.
  struct Slice {
    unsigned rows[4][4], columns[4][4];
  } slices[2];
  const auto load = [&](Slice& slice, int stage, int piece) {
    const uint4* rows = &stages[stage][Tile::at(top + lane / 16 * 8 + lane % 8, piece + lane / 8 % 2)];
    const uint4* columns = &stages[stage][Tile::at(Tile::kHeight + side + lane % 16, piece + lane / 16)];
#pragma unroll
    for (int i = 0; i < 4; ++i) load_tiles(slice.rows[i], rows + 16 * i * kPieces), load_tiles(slice.columns[i], columns + 16 * i * kPieces);
  };

  WarpSums sums = {};
  fetch(0, 0);
  fetch(kPieces, 1);
  __pipeline_wait_prior(kStages - 2);
  __syncthreads();
  load(slices[0], 0, 0);
#pragma unroll 1
  for (int done = 0, stage = 0; done < pieces_deep; done += kPieces) {
    fetch(done + (kStages - 1) * kPieces, stage ? stage - 1 : kStages - 1);
#pragma unroll
    for (int piece = 0; piece < kPieces; piece += 2) {
      if (piece + 2 == kPieces) {
        __pipeline_wait_prior(kStages - 2);
        __syncthreads();
        stage = stage == kStages - 1 ? 0 : stage + 1;
      }
      const Slice& slice = slices[piece / 2 % 2];
      load(slices[1 - piece / 2 % 2], stage, (piece + 2) % kPieces);
#pragma unroll
      for (int n = 0; n < 32; ++n) add_tile_product<T>(sums[n / 8][n % 8], slice.columns[n / 8], slice.rows[n % 8 / 2] + n % 2 * 2);
    }
  }

  __pipeline_wait_prior(0);
  __syncthreads();
  if (!store_directly(p, sums, corner[0] + top, corner[1] + side, batch))
    store_through(reinterpret_cast<float*>(stages) + warp * 16 * kStripStride, p, sums, corner[0] + top, corner[1] + side, batch);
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
  int level;
  check(coclpyGetTensorCores(&level));
  if (!(level || clblast::chosen("tensor")) || !(c.rows && c.columns && a.columns && batches)) return false;
  const TensorProduct product{{packed_rows(queue, a, batches), packed_rows(queue, b.transposed(), batches)},
                              int(divide_up(a.columns, kPiece)), alpha, beta, any_matrix(c)};
  const auto tiles = [&](int height) { return unsigned(divide_up(c.rows, height) * divide_up(c.columns, SmallTile::kWidth) * batches); };
  constexpr unsigned kEnoughTiles = 100;
  const bool has_room = level == 80 || level == 90 || level == 100;
  if (has_room && c.rows >= LargeTile::kHeight && tiles(LargeTile::kHeight) >= kEnoughTiles)
    launch(tensor_kernel<T, LargeTile>, tiles(LargeTile::kHeight), LargeTile::kThreads, queue.stream, product);
  else
    launch(tensor_kernel<T, SmallTile>, tiles(SmallTile::kHeight), SmallTile::kThreads, queue.stream, product);
  return true;
}

}  // namespace coclpy::libraries::blas
