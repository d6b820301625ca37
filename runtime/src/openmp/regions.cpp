// Parallel regions, and the constructs that order their threads.
#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "libgomp.h"

namespace {

constexpr int kMaxCapturedVariables = 256;

struct Region {
  void (*body)();
  std::array<void *, kMaxCapturedVariables> captured;
};

thread_local unsigned requested_threads = 0;

// The caller removes the arguments, so a body may be given more than it takes.
template <size_t... index>
void call_body(const Region &region, std::index_sequence<index...>) {
  int thread = omp_get_thread_num();
  using Body = void (*)(int *, int *, decltype(static_cast<void>(index), +region.captured[0])...);
  reinterpret_cast<Body>(region.body)(&thread, &thread, region.captured[index]...);
}

void run_region(void *region) {
  call_body(*static_cast<Region *>(region), std::make_index_sequence<kMaxCapturedVariables>());
}

}  // namespace

// Each call starts with a source location and a thread number, which libgomp has no use for.
extern "C" {

int __kmpc_global_thread_num(void *) { return 0; }
void __kmpc_push_num_threads(void *, int, int threads) { requested_threads = threads; }
void __kmpc_push_proc_bind(void *, int, int) {}

void __kmpc_fork_call(void *, int count, void (*body)(), ...) {
  if (count > kMaxCapturedVariables) {
    fprintf(stderr, "coclpy: an OpenMP region uses more than %d outer variables\n",
            kMaxCapturedVariables);
    abort();
  }
  Region region{body, {}};
  va_list arguments;
  va_start(arguments, body);
  for (int i = 0; i < count; i++) region.captured[i] = va_arg(arguments, void *);
  va_end(arguments);
  GOMP_parallel(run_region, &region, std::exchange(requested_threads, 0), 0);
}

void __kmpc_serialized_parallel(void *, int) {
  requested_threads = 0;
  GOMP_parallel_start([](void *) {}, nullptr, 1);
}
void __kmpc_end_serialized_parallel(void *, int) { GOMP_parallel_end(); }

void __kmpc_barrier(void *, int) { GOMP_barrier(); }
void __kmpc_flush(void *) { std::atomic_thread_fence(std::memory_order_seq_cst); }

int __kmpc_master(void *, int) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(void *, int) {}
int __kmpc_masked(void *, int, int chosen) { return omp_get_thread_num() == chosen; }
void __kmpc_end_masked(void *, int) {}
int __kmpc_single(void *, int) { return GOMP_single_start(); }
void __kmpc_end_single(void *, int) {}

void __kmpc_critical(void *, int, void **lock) { GOMP_critical_name_start(lock); }
void __kmpc_critical_with_hint(void *, int, void **lock, unsigned) {
  GOMP_critical_name_start(lock);
}
void __kmpc_end_critical(void *, int, void **lock) { GOMP_critical_name_end(lock); }

// Answering 1 has each thread add its own part to the result, here under the lock.
int __kmpc_reduce_nowait(void *, int, int, size_t, void *, void *, void **lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
void __kmpc_end_reduce_nowait(void *, int, void **lock) { GOMP_critical_name_end(lock); }
int __kmpc_reduce(void *, int, int, size_t, void *, void *, void **lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
void __kmpc_end_reduce(void *, int, void **lock) {
  GOMP_critical_name_end(lock);
  GOMP_barrier();
}

void __kmpc_copyprivate(void *, int, size_t, void *own, void (*copy)(void *, void *),
                        int ran_single) {
  // One thread lends the team a slot, through which the thread that ran the block shows its values.
  void *slot_if_chosen = nullptr;
  auto slot = static_cast<void **>(GOMP_single_copy_start());
  if (!slot) GOMP_single_copy_end(slot = &slot_if_chosen);
  if (ran_single) *slot = own;
  GOMP_barrier();
  if (!ran_single) copy(own, *slot);
  GOMP_barrier();
}
}
