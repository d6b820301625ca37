// Warp matrix functions, in plain arithmetic and shuffles.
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

// How an element is stored, and its value in the type that sums are kept in.
template <class T, class Sum>
struct StoredAsItself {
  typedef T type;
  static __COCLPY_DEVICE Sum value(T x) { return x; }
  static __COCLPY_DEVICE T store(Sum x) { return x; }
};
template <class T>
struct Element : StoredAsItself<T, T> {};
template <>
struct Element<signed char> : StoredAsItself<signed char, int> {};
template <>
struct Element<unsigned char> : StoredAsItself<unsigned char, int> {};
template <>
struct Element<__half> {
  typedef __half type;
  static __COCLPY_DEVICE float value(__half x) { return __half2float(x); }
  static __COCLPY_DEVICE __half store(float x) { return __float2half(x); }
};
template <>
struct Element<__nv_bfloat16> {
  typedef __nv_bfloat16 type;
  static __COCLPY_DEVICE float value(__nv_bfloat16 x) { return __bfloat162float(x); }
};
template <>
struct Element<precision::tf32> {
  typedef float type;
  static __COCLPY_DEVICE float value(float x) {
    return __uint_as_float(__float_as_uint(x) & ~0x1fffu);
  }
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
  typedef typename std::conditional<sizeof(T) == 8, unsigned long long, unsigned>::type Word;
  enum {
    per_word = sizeof(Word) / sizeof(T),
    deep = k / (4 * per_word),
    tiles = lines / 8,
    distinct = tiles * deep * per_word,
    count = __is_same(T, __half) ? 16 : distinct,  // Further halves repeat the first.
  };
  // The longer side goes through two tiles before it goes deeper.
  static __COCLPY_DEVICE int word_at(int tile, int depth) {
    return is_longer_side ? (tile / 2 * deep + depth) * 2 + tile % 2 : tile * deep + depth;
  }
  static __COCLPY_DEVICE unsigned line(int i) {
    const int word = i % distinct / per_word;
    const int tile = is_longer_side ? word / (2 * deep) * 2 + word % 2 : word / deep;
    return 8 * tile + __coclpy::lane() / 4;
  }
  static __COCLPY_DEVICE unsigned step(int i) {
    const int word = i % distinct / per_word, depth = (is_longer_side ? word / 2 : word) % deep;
    return (4 * depth + __coclpy::lane() % 4) * per_word + i % per_word;
  }

  // The elements at one place, of each line that this lane's sums lie on.
  typedef Lines<lines, !is_longer_side> Needed;
  T fetched[Needed::count][deep * per_word];
  __COCLPY_DEVICE Operand(const T* own, unsigned place) {
#pragma unroll
    for (int i = 0; i < Needed::count * deep; ++i) {
      const int nth = i / deep, depth = i % deep, tile = is_longer_side ? nth : nth / 2;
      Word word;
      __builtin_memcpy(&word, own + word_at(tile, depth) * per_word, sizeof word);
      word = __shfl_sync(~0u, word, Needed::nth(nth) % 8 * 4 + place);
      __builtin_memcpy((void*)&fetched[nth][depth * per_word], &word, sizeof word);
    }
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

__COCLPY_DEVICE float add_product(float sum, float a, float b) { return fmaf(a, b, sum); }
__COCLPY_DEVICE double add_product(double sum, double a, double b) { return fma(a, b, sum); }
__COCLPY_DEVICE long long add_product(long long sum, int a, int b) { return sum + a * b; }

__COCLPY_DEVICE long long start(int x) { return x; }
template <class T>
__COCLPY_DEVICE T start(T x) { return x; }

// The result if it is finite, and otherwise the nearest that is, or 0 for NaN.
__COCLPY_DEVICE int finite(long long x, int*) {
  return max(min(x, (long long)INT_MAX), (long long)INT_MIN);
}
__COCLPY_DEVICE float finite(float x, float largest) {
  return isnan(x) ? 0 : max(min(x, largest), -largest);
}
__COCLPY_DEVICE float finite(float x, float*) { return finite(x, __FLT_MAX__); }
__COCLPY_DEVICE float finite(float x, __half*) { return finite(x, 65504.0f); }
__COCLPY_DEVICE double finite(double x, double*) { return x; }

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
  details::load<typename fragment<Use, m, n, k, T, Layout>::__share>(loaded.x, matrix, stride, layout);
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
  typedef details::Element<T> In;
  typedef details::Share<accumulator, m, n, k, Result> Place;
  decltype(details::start(details::Element<Addend>::value(c.x[0]))) sums[Place::count];
#pragma unroll
  for (int i = 0; i < Place::count; ++i) sums[i] = details::Element<Addend>::value(c.x[i]);
  // Each shuffle in the text adds to the time that a driver takes to build it.
#pragma nounroll
  for (unsigned place = 0; place < 4; ++place) {
    const typename details::Share<matrix_a, m, n, k, typename In::type>::Words rows(a.x, place);
    const typename details::Share<matrix_b, m, n, k, typename In::type>::Words columns(b.x, place);
#pragma unroll
    for (int i = 0; i < Place::count; ++i) {
#pragma unroll
      for (int step = 0; step < k / 4; ++step)
        sums[i] = details::add_product(sums[i], In::value(rows.fetched[Place::nth_row(i)][step]),
                                       In::value(columns.fetched[Place::nth_column(i)][step]));
    }
  }
#pragma unroll
  for (int i = 0; i < Place::count; ++i)
    d.x[i] = details::Element<Result>::store(
        saturate ? details::finite(sums[i], (Result*)nullptr) : sums[i]);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
#endif
