// Warp matrix functions, on the mma and ldmatrix instructions.
//
// Fragments are laid out as on compute capability 8.0, since programs rely on that. Lane
// `4 * line + place` holds, of each tile of 8 lines of A or B, one word at that place in that line.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__CUDA__)
#pragma clang system_header

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

// Keeps ten bits of the fraction, rounding ties away from zero.
__COCLPY_DEVICE float __float_to_tf32(float x) {
  return isnan(x) ? x : __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fffu);
}

namespace details {

template <class T>
struct Element {
  typedef T type;
};
template <>
struct Element<precision::tf32> {
  typedef float type;
};

// A lane has every eighth line along the longer side, and pairs of lines along the other.
template <int lines, bool in_pairs>
struct Lines {
  enum { count = in_pairs ? lines / 4 : lines / 8 };
  static __COCLPY_DEVICE unsigned nth(int i) {
    return in_pairs ? i / 2 * 8 + __coclpy::lane() % 4 * 2 + i % 2 : 8 * i + __coclpy::lane() / 4;
  }
  // Which of its lines a lane's element of the accumulator lies on.
  static __COCLPY_DEVICE int of_element(int i, int crossing_count) {
    return in_pairs ? i / (2 * crossing_count) * 2 + i % 2 : i / 2 % count;
  }
};
template <int m, int n>
using Rows = Lines<m, (m < n)>;
template <int m, int n>
using Columns = Lines<n, (m >= n)>;

// A lane's words of A or B, whose `lines` rows or columns have k elements each.
template <class T, int lines, int k, bool is_longer_side>
struct Operand {
  enum {
    per_word = sizeof(T) == 8 ? 1 : 4 / sizeof(T),
    deep = k / (4 * per_word),
    tiles = lines / 8,
    distinct = tiles * deep * per_word,
    count = __is_same(T, __half) ? 16 : distinct,  // Further halves repeat the first.
  };
  // The longer side goes through two tiles before it goes deeper.
  static __COCLPY_DEVICE int tile_of(int word) {
    return is_longer_side ? word / (2 * deep) * 2 + word % 2 : word / deep;
  }
  static __COCLPY_DEVICE int depth_of(int word) { return (is_longer_side ? word / 2 : word) % deep; }
  static __COCLPY_DEVICE unsigned line(int i) {
    return 8 * tile_of(i % distinct / per_word) + __coclpy::lane() / 4;
  }
  static __COCLPY_DEVICE unsigned step(int i) {
    return (4 * depth_of(i % distinct / per_word) + __coclpy::lane() % 4) * per_word + i % per_word;
  }
};

// Where each of a lane's elements lies in the matrix.
template <class Use, int m, int n, int k, class T>
struct Share;
template <int m, int n, int k, class T>
struct Share<matrix_a, m, n, k, T> {
  typedef Operand<T, m, k, (m >= n)> Words;
  enum { count = Words::count };
  static __COCLPY_DEVICE unsigned row(int i) { return Words::line(i); }
  static __COCLPY_DEVICE unsigned column(int i) { return Words::step(i); }
};
template <int m, int n, int k, class T>
struct Share<matrix_b, m, n, k, T> {
  typedef Operand<T, n, k, (m < n)> Words;
  enum { count = Words::count };
  static __COCLPY_DEVICE unsigned row(int i) { return Words::step(i); }
  static __COCLPY_DEVICE unsigned column(int i) { return Words::line(i); }
};
template <int m, int n, int k, class T>
struct Share<accumulator, m, n, k, T> {
  enum { count = m * n / 32 };
  static __COCLPY_DEVICE int nth_row(int i) {
    return Rows<m, n>::of_element(i, Columns<m, n>::count);
  }
  static __COCLPY_DEVICE int nth_column(int i) {
    return Columns<m, n>::of_element(i, Rows<m, n>::count);
  }
  static __COCLPY_DEVICE unsigned row(int i) { return Rows<m, n>::nth(nth_row(i)); }
  static __COCLPY_DEVICE unsigned column(int i) { return Columns<m, n>::nth(nth_column(i)); }
};

template <class Place>
__COCLPY_DEVICE unsigned offset(int i, unsigned stride, layout_t layout) {
  const unsigned row = Place::row(i), column = Place::column(i);
  return layout == mem_row_major ? row * stride + column : column * stride + row;
}

// The lanes meet on both sides of an access, since programs treat it as one step of the warp.
template <class Place, class T>
__COCLPY_DEVICE void load(T* elements, const T* matrix, unsigned stride, layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < Place::count; ++i) elements[i] = matrix[offset<Place>(i, stride, layout)];
  __syncwarp();
}

// Tiles of 16-bit elements in shared memory. Each lane names one row of one tile.
template <class Words, bool lines_are_rows, class T>
__COCLPY_DEVICE void load_tiles(T* elements, const T* matrix, unsigned stride) {
  enum { count = Words::distinct / 2, at_once = count < 4 ? 2 : 4 };
  unsigned words[count + 2];
#pragma unroll
  for (int first = 0; first < count; first += at_once) {
    const int word = first + __coclpy::lane() / 8 % at_once, row = __coclpy::lane() % 8;
    const unsigned line = 8 * Words::tile_of(word), step = 8 * Words::depth_of(word);
    const T* start = matrix + (lines_are_rows ? (line + row) * stride + step : (step + row) * stride + line);
    unsigned* w = words + first;
#define __COCLPY_LOAD_TILES(suffix, group)                                      \
  asm volatile("ldmatrix.sync.aligned.m8n8" suffix ".b16 " group ", [%4];"      \
               : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3]) : "l"(start) : "memory")
    if (at_once == 4 && lines_are_rows) __COCLPY_LOAD_TILES(".x4", "{%0, %1, %2, %3}");
    else if (at_once == 4) __COCLPY_LOAD_TILES(".x4.trans", "{%0, %1, %2, %3}");
    else if (lines_are_rows) __COCLPY_LOAD_TILES(".x2", "{%0, %1}");
    else __COCLPY_LOAD_TILES(".x2.trans", "{%0, %1}");
#undef __COCLPY_LOAD_TILES
  }
#pragma unroll
  for (int i = 0; i < Words::count / 2; ++i) __builtin_memcpy((void*)(elements + 2 * i), words + i % count, 4);
}

template <class Place, bool lines_are_rows, class T>
__COCLPY_DEVICE void load_factor(T* elements, const T* matrix, unsigned stride, layout_t layout) {
  typedef typename Place::Words Words;
  if (sizeof(T) == 2 && __isShared(matrix)) return load_tiles<Words, lines_are_rows>(elements, matrix, stride);
  if (!lines_are_rows) return load<Place>(elements, matrix, stride, layout);
  enum { size = Words::per_word * sizeof(T) };
  __syncwarp();
#pragma unroll
  for (int i = 0; i < Place::count; i += Words::per_word)
    __builtin_memcpy((void*)(elements + i), __builtin_assume_aligned(matrix + offset<Place>(i, stride, layout), size), size);
  __syncwarp();
}

// Adds to four sums the product of two tiles of the longer side and one of the shorter.
#define __COCLPY_PRODUCT(T, Sum, constraint, opcode)                                                       \
  __COCLPY_DEVICE void add_product(Sum* s, const unsigned* a, const unsigned* b, const T*) {               \
    asm volatile("mma.sync.aligned.row.col." opcode                                                        \
                 : constraint(s[0]), constraint(s[1]), constraint(s[2]), constraint(s[3])                  \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));                      \
  }
#define __COCLPY_TWO_DEEP " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#define __COCLPY_ONE_DEEP " {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
__COCLPY_PRODUCT(__half, float, "+f", "m16n8k16.f32.f16.f16.f32" __COCLPY_TWO_DEEP)
__COCLPY_PRODUCT(__nv_bfloat16, float, "+f", "m16n8k16.f32.bf16.bf16.f32" __COCLPY_TWO_DEEP)
__COCLPY_PRODUCT(float, float, "+f", "m16n8k8.f32.tf32.tf32.f32" __COCLPY_TWO_DEEP)
__COCLPY_PRODUCT(signed char, int, "+r", "m16n8k16.s32.s8.s8.s32" __COCLPY_ONE_DEEP)
__COCLPY_PRODUCT(unsigned char, int, "+r", "m16n8k16.s32.u8.u8.s32" __COCLPY_ONE_DEEP)
#undef __COCLPY_ONE_DEEP
#undef __COCLPY_TWO_DEEP
#undef __COCLPY_PRODUCT

__COCLPY_DEVICE void add_product(__half* sums, const unsigned* a, const unsigned* b, const __half*) {
  unsigned s[2];
  __builtin_memcpy(s, sums, sizeof s);
  asm volatile("mma.sync.aligned.row.col.m16n8k16.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
               : "+r"(s[0]), "+r"(s[1]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  __builtin_memcpy((void*)sums, s, sizeof s);
}

template <class T>
__COCLPY_DEVICE T converted(T x, T*) { return x; }
__COCLPY_DEVICE float converted(__half x, float*) { return __half2float(x); }
__COCLPY_DEVICE __half converted(float x, __half*) { return __float2half(x); }

// The sum if it is finite, and otherwise the nearest that is, or 0 for NaN.
__COCLPY_DEVICE int finite(int product, int addend, int*) { return __builtin_elementwise_add_sat(product, addend); }
template <class Result>
__COCLPY_DEVICE Result finite(float product, float addend, Result* kind) {
  const float sum = product + addend, largest = sizeof(Result) == 2 ? 65504.0f : __FLT_MAX__;
  return converted(isnan(sum) ? 0.0f : max(min(sum, largest), -largest), kind);
}

template <int m, int n, int k, class Sum, class T>
__COCLPY_DEVICE void add_products(Sum (&sums)[8], const T* a, const T* b) {
  enum { deep = k * sizeof(T) / 16 };
  unsigned longer[8] = {}, shorter[4] = {};
  __builtin_memcpy(longer, m >= n ? a : b, (m >= n ? m : n) / 8 * deep * 4);
  __builtin_memcpy(shorter, m >= n ? b : a, (m >= n ? n : m) / 8 * deep * 4);
  add_product(sums, longer, shorter, a);
  add_product(sums + 4, longer + (m == n ? 0 : 2 * deep), shorter + (m == n ? deep : 0), a);
}

}  // namespace details

template <class Use, int m, int n, int k, class T, class Layout = void>
struct fragment {
  static_assert(m % 8 == 0 && n % 8 == 0, "no warp matrix has this shape");
  typedef T element_type;
  typedef typename details::Element<T>::type storage_element_type;
  typedef details::Share<Use, m, n, k, storage_element_type> __share;
  enum { num_elements = __share::count, num_storage_elements = num_elements };
  __align__(sizeof(storage_element_type[num_elements]) < 8 ? 4 : 8)
  storage_element_type x[num_elements];
};

template <class Use, int m, int n, int k, class T, class Layout>
__COCLPY_DEVICE void fill_fragment(fragment<Use, m, n, k, T, Layout>& filled,
                                   const typename details::Element<T>::type& value) {
#pragma unroll
  for (int i = 0; i < filled.num_elements; ++i) filled.x[i] = value;
}

template <class Use, int m, int n, int k, class T, class Layout>
__COCLPY_DEVICE void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& loaded,
                                      const typename details::Element<T>::type* matrix,
                                      unsigned stride) {
  static_assert(!__is_same(Layout, void), "loading an accumulator needs a layout");
  const layout_t layout = __is_same(Layout, row_major) ? mem_row_major : mem_col_major;
  details::load_factor<typename fragment<Use, m, n, k, T, Layout>::__share,
                       __is_same(Use, matrix_a) == __is_same(Layout, row_major)>(loaded.x, matrix, stride, layout);
}

template <int m, int n, int k, class T>
__COCLPY_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, T>& loaded,
                                      const typename details::Element<T>::type* matrix,
                                      unsigned stride, layout_t layout) {
  details::load<details::Share<accumulator, m, n, k, T>>(loaded.x, matrix, stride, layout);
}

template <int m, int n, int k, class T>
__COCLPY_DEVICE void store_matrix_sync(typename details::Element<T>::type* matrix,
                                       const fragment<accumulator, m, n, k, T>& stored,
                                       unsigned stride, layout_t layout) {
  typedef details::Share<accumulator, m, n, k, T> Place;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < Place::count; ++i)
    matrix[details::offset<Place>(i, stride, layout)] = stored.x[i];
  __syncwarp();
}

template <int m, int n, int k, class Result, class T, class LayoutA, class LayoutB, class Addend>
__COCLPY_DEVICE void mma_sync(fragment<accumulator, m, n, k, Result>& d,
                              const fragment<matrix_a, m, n, k, T, LayoutA>& a,
                              const fragment<matrix_b, m, n, k, T, LayoutB>& b,
                              const fragment<accumulator, m, n, k, Addend>& c,
                              bool saturate = false) {
  typedef typename std::conditional<__is_same(Result, int), int, float>::type Wide;
  typedef typename std::conditional<__is_same(Result, Addend), Result, Wide>::type Sum;
  if (saturate) {
    Wide products[8] = {};
    details::add_products<m, n, k>(products, a.x, b.x);
#pragma unroll
    for (int i = 0; i < 8; ++i) d.x[i] = details::finite(products[i], details::converted(c.x[i], products), d.x);
    return;
  }
  Sum sums[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) sums[i] = details::converted(c.x[i], sums);
  details::add_products<m, n, k>(sums, a.x, b.x);
#pragma unroll
  for (int i = 0; i < 8; ++i) d.x[i] = details::converted(sums[i], d.x);
}

template <class LayoutA, class LayoutB>
__COCLPY_DEVICE void mma_sync(fragment<accumulator, 8, 8, 4, double>& d,
                              const fragment<matrix_a, 8, 8, 4, double, LayoutA>& a,
                              const fragment<matrix_b, 8, 8, 4, double, LayoutB>& b,
                              const fragment<accumulator, 8, 8, 4, double>& c, bool = false) {
  asm volatile("mma.sync.aligned.row.col.m8n8k4.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
               : "=d"(d.x[0]), "=d"(d.x[1]) : "d"(a.x[0]), "d"(b.x[0]), "d"(c.x[0]), "d"(c.x[1]));
}

}  // namespace wmma
}  // namespace nvcuda

#include "coclpy/mma_packed.h"

#endif
#endif
