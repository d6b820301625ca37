// Warp matrices of 4-bit and 1-bit numbers. A lane holds one word of one row of A or column of B.
#pragma once
#pragma clang system_header

namespace nvcuda {
namespace wmma {
namespace experimental {

namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };

}  // namespace experimental

namespace details {

template <class Word, int elements>
struct Packed {
  typedef Word storage_element_type;
  enum { num_elements = elements, num_storage_elements = 1 };
  Word x[1];
};

}  // namespace details

#define __COCLPY_PACKED(kind, k, Word)                                                                        \
  template <class Use, class Layout>                                                                          \
  struct fragment<Use, 8, 8, k, experimental::precision::kind, Layout> : details::Packed<Word, k / 4> {       \
    static_assert(__is_same(Use, matrix_a) == __is_same(Layout, row_major), "A is by rows, and B by columns"); \
    typedef experimental::precision::kind element_type;                                                       \
  };                                                                                                          \
  template <class Use, class Layout>                                                                          \
  __COCLPY_DEVICE void load_matrix_sync(fragment<Use, 8, 8, k, experimental::precision::kind, Layout>& loaded, \
                                        const void* matrix, unsigned stride) {                                \
    __syncwarp();                                                                                             \
    loaded.x[0] = ((const Word*)matrix)[__coclpy::lane() / 4 * (stride / (k / 4)) + __coclpy::lane() % 4];    \
    __syncwarp();                                                                                             \
  }
#define __COCLPY_FACTORS(kind, k)                                          \
  fragment<accumulator, 8, 8, k, int>& d,                                  \
      const fragment<matrix_a, 8, 8, k, experimental::precision::kind, row_major>& a, \
      const fragment<matrix_b, 8, 8, k, experimental::precision::kind, col_major>& b, \
      const fragment<accumulator, 8, 8, k, int>& c
#define __COCLPY_MULTIPLY(opcode)                                                 \
  asm volatile("mma.sync.aligned.row.col." opcode " {%0, %1}, {%2}, {%3}, {%4, %5};" \
               : "=r"(d.x[0]), "=r"(d.x[1]) : "r"(a.x[0]), "r"(b.x[0]), "r"(c.x[0]), "r"(c.x[1]))
#define __COCLPY_NIBBLES(kind, Word)                                              \
  __COCLPY_PACKED(kind, 32, Word)                                                 \
  __COCLPY_DEVICE void mma_sync(__COCLPY_FACTORS(kind, 32), bool saturate = false) { \
    if (saturate) __COCLPY_MULTIPLY("m8n8k32.satfinite.s32." #kind "." #kind ".s32"); \
    else __COCLPY_MULTIPLY("m8n8k32.s32." #kind "." #kind ".s32");                \
  }

__COCLPY_NIBBLES(s4, int)
__COCLPY_NIBBLES(u4, unsigned)
__COCLPY_PACKED(b1, 128, unsigned)

__COCLPY_DEVICE void bmma_sync(__COCLPY_FACTORS(b1, 128), experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
                               experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (op == experimental::bmmaBitOpXOR) __COCLPY_MULTIPLY("m8n8k128.s32.b1.b1.s32.xor.popc");
  else __COCLPY_MULTIPLY("m8n8k128.s32.b1.b1.s32.and.popc");
}

#undef __COCLPY_NIBBLES
#undef __COCLPY_MULTIPLY
#undef __COCLPY_FACTORS
#undef __COCLPY_PACKED

}  // namespace wmma
}  // namespace nvcuda
