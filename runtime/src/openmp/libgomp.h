// Clang compiles the host side of CUDA sources, and turns OpenMP into calls to LLVM's runtime. The
// files here answer those calls with gcc's libgomp, which every g++ has, so that CUDA sources and
// sources compiled by g++ share one pool of threads. This is the part of libgomp that they use.
#pragma once

extern "C" {

int omp_get_num_threads();
int omp_get_thread_num();

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
void GOMP_critical_name_start(void **lock);
void GOMP_critical_name_end(void **lock);
bool GOMP_single_start();
void *GOMP_single_copy_start();
void GOMP_single_copy_end(void *data);
void GOMP_ordered_start();
void GOMP_ordered_end();

using GompLoopStart = bool(long start, long end, long step, long chunk, long *from, long *to);
using GompLoopNext = bool(long *from, long *to);
GompLoopStart GOMP_loop_static_start, GOMP_loop_dynamic_start, GOMP_loop_guided_start;
GompLoopStart GOMP_loop_ordered_static_start, GOMP_loop_ordered_dynamic_start,
    GOMP_loop_ordered_guided_start;
bool GOMP_loop_runtime_start(long start, long end, long step, long *from, long *to);
bool GOMP_loop_ordered_runtime_start(long start, long end, long step, long *from, long *to);
// These two continue a loop of any schedule.
GompLoopNext GOMP_loop_runtime_next, GOMP_loop_ordered_runtime_next;
void GOMP_loop_end_nowait();

void GOMP_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool deferrable, unsigned flags, void **depend, int priority,
               void *detach);
void GOMP_taskwait();
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
}
