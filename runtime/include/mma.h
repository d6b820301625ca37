// Warp matrix functions, in plain arithmetic.
//
// A lane holds its share of an accumulator, laid out as on compute capability 8.0. Of A and B it
// holds every row and column which that share needs, so multiplying exchanges nothing between
// lanes. Those two fragments therefore have more elements than NVIDIA's, which CUDA leaves open.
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

// Where each of a lane's elements lies in the matrix.
template <class Use, int m, int n, int k>
struct Share;
template <int m, int n, int k>
struct Share<matrix_a, m, n, k> {
  enum { count = Rows<m, n>::count * k };
  static __COCLPY_DEVICE unsigned row(int i) { return Rows<m, n>::nth(i / k); }
  static __COCLPY_DEVICE unsigned column(int i) { return i % k; }
};
template <int m, int n, int k>
struct Share<matrix_b, m, n, k> {
  enum { count = Columns<m, n>::count * k };
  static __COCLPY_DEVICE unsigned row(int i) { return i % k; }
  static __COCLPY_DEVICE unsigned column(int i) { return Columns<m, n>::nth(i / k); }
};
template <int m, int n, int k>
struct Share<accumulator, m, n, k> {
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
  enum {
    num_elements = details::Share<Use, m, n, k>::count,
    num_storage_elements = num_elements,
  };
  __align__(8) storage_element_type x[num_elements];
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
  details::load<details::Share<Use, m, n, k>>(loaded.x, matrix, stride, layout);
}

template <int m, int n, int k, class T>
__COCLPY_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, T>& loaded,
                                      const typename details::Element<T>::type* matrix,
                                      unsigned stride, layout_t layout) {
  details::load<details::Share<accumulator, m, n, k>>(loaded.x, matrix, stride, layout);
}

template <int m, int n, int k, class T>
__COCLPY_DEVICE void store_matrix_sync(typename details::Element<T>::type* matrix,
                                       const fragment<accumulator, m, n, k, T>& stored,
                                       unsigned stride, layout_t layout) {
  typedef details::Share<accumulator, m, n, k> Place;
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
  typedef details::Share<accumulator, m, n, k> Place;
#pragma unroll
  for (int i = 0; i < Place::count; ++i) {
    auto sum = details::start(details::Element<Addend>::value(c.x[i]));
#pragma unroll
    for (int step = 0; step < k; ++step)
      sum = details::add_product(sum, details::Element<T>::value(a.x[Place::nth_row(i) * k + step]),
                                 details::Element<T>::value(b.x[Place::nth_column(i) * k + step]));
    d.x[i] =
        details::Element<Result>::store(saturate ? details::finite(sum, (Result*)nullptr) : sum);
  }
}

}  // namespace wmma
}  // namespace nvcuda

#endif
#endif
