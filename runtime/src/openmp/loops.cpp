// Shares out loops. Clang counts every loop upwards by one, and its upper bounds are inclusive.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "libgomp.h"

namespace {

// LLVM's schedule numbers. An ordered loop adds kOrdered, and modifiers take the high bits.
enum : int { kStaticChunked = 33, kStatic, kDynamic, kGuided, kRuntime, kStaticSimd = 45 };
constexpr int kOrdered = 32;
constexpr int kScheduleMask = 0xff;

template <class Index>
void share_statically(int schedule, int *is_last, Index *lower, Index *upper, Index *stride,
                      int64_t chunk) {
  const uint64_t threads = omp_get_num_threads(), thread = omp_get_thread_num();
  const uint64_t count = static_cast<uint64_t>(*upper) - static_cast<uint64_t>(*lower) + 1;
  uint64_t first, length;
  schedule &= kScheduleMask;
  if (schedule == kStaticChunked || schedule == kStaticSimd) {
    length = std::clamp<uint64_t>(chunk, 1, std::max<uint64_t>(count, 1));
    first = std::min(thread * length, count);
    *stride = std::min(threads * length, count);
    *is_last = thread == (count - 1) / length % threads;
  } else {
    length = count / threads + (thread < count % threads);
    first = thread * (count / threads) + std::min(thread, count % threads);
    *stride = count;
    *is_last = length && first + length == count;
  }
  *lower += first;
  *upper = *lower + length - 1;
}

struct Loop {
  long end;
  bool ordered;
  // libgomp hands out the first chunk as the loop starts, and clang asks for it afterwards.
  bool started = false;
  bool has_chunk = false;
  long from = 0, to = 0;
};

thread_local std::vector<Loop> open_loops;

bool take_first_chunk(Loop &loop, int schedule, long start, long chunk) {
  if (schedule == kRuntime) {
    auto begin = loop.ordered ? GOMP_loop_ordered_runtime_start : GOMP_loop_runtime_start;
    return begin(start, loop.end, 1, &loop.from, &loop.to);
  }
  auto begin = loop.ordered ? GOMP_loop_ordered_static_start : GOMP_loop_static_start;
  if (schedule == kDynamic)
    begin = loop.ordered ? GOMP_loop_ordered_dynamic_start : GOMP_loop_dynamic_start;
  else if (schedule == kGuided)
    begin = loop.ordered ? GOMP_loop_ordered_guided_start : GOMP_loop_guided_start;
  else if (schedule != kStaticChunked)
    chunk = 0;
  return begin(start, loop.end, 1, chunk, &loop.from, &loop.to);
}

void open_loop(int schedule, long lower, long upper, long chunk) {
  schedule &= kScheduleMask;
  Loop loop{upper + 1, schedule >= kStaticChunked + kOrdered};
  if (loop.ordered) schedule -= kOrdered;
  loop.has_chunk = take_first_chunk(loop, schedule, lower, std::max(chunk, 1L));
  open_loops.push_back(loop);
}

template <class Index>
int next_chunk(int *is_last, Index *lower, Index *upper, Index *stride) {
  Loop &loop = open_loops.back();
  auto next = loop.ordered ? GOMP_loop_ordered_runtime_next : GOMP_loop_runtime_next;
  if (loop.started) loop.has_chunk = next(&loop.from, &loop.to);
  loop.started = true;
  if (!loop.has_chunk) {
    open_loops.pop_back();
    GOMP_loop_end_nowait();
    return 0;
  }
  *lower = loop.from;
  *upper = loop.to - 1;
  *stride = 1;
  *is_last = loop.to == loop.end;
  return 1;
}

}  // namespace

#define COCLPY_OPENMP_LOOPS(suffix, Index, Signed)                                                 \
  void __kmpc_for_static_init_##suffix(void *, int, int schedule, int *is_last, Index *lower,      \
                                       Index *upper, Index *stride, Signed, Signed chunk) {        \
    share_statically(schedule, is_last, lower, upper, stride, chunk);                              \
  }                                                                                                \
  void __kmpc_dispatch_init_##suffix(void *, int, int schedule, Index lower, Index upper, Signed,  \
                                     Signed chunk) {                                               \
    open_loop(schedule, lower, upper, chunk);                                                      \
  }                                                                                                \
  int __kmpc_dispatch_next_##suffix(void *, int, int *is_last, Index *lower, Index *upper,         \
                                    Index *stride) {                                               \
    return next_chunk(is_last, lower, upper, stride);                                              \
  }                                                                                                \
  void __kmpc_dispatch_fini_##suffix(void *, int) {}

extern "C" {

COCLPY_OPENMP_LOOPS(4, int32_t, int32_t)
COCLPY_OPENMP_LOOPS(4u, uint32_t, int32_t)
COCLPY_OPENMP_LOOPS(8, int64_t, int64_t)
COCLPY_OPENMP_LOOPS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(void *, int) {}
void __kmpc_dispatch_deinit(void *, int) {}
void __kmpc_ordered(void *, int) { GOMP_ordered_start(); }
void __kmpc_end_ordered(void *, int) { GOMP_ordered_end(); }
}
