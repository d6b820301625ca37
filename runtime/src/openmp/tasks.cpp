// Tasks. One with dependences runs at once, after its earlier siblings, which satisfies them all.
#include <cstddef>
#include <cstring>
#include <new>

#include "libgomp.h"

namespace {

// The start of the record that clang fills in. The task's private variables follow it.
struct Task {
  void *shared_variables;
  int (*body)(int thread, Task *);
  int part;
  int (*destroy_variables)(int thread, Task *);
};

// Ours, just before the task.
struct alignas(64) TaskHeader {
  bool has_destructors;
  bool is_running;
};

constexpr int kHasDestructors = 8;
constexpr std::align_val_t kTaskAlignment{alignof(TaskHeader)};

TaskHeader *header_of(Task *task) { return reinterpret_cast<TaskHeader *>(task) - 1; }

void finish_task(Task *task) {
  if (header_of(task)->has_destructors) task->destroy_variables(0, task);
  operator delete(header_of(task), kTaskAlignment);
}

void run_task(void *address) {
  Task *task = *static_cast<Task **>(address);
  header_of(task)->is_running = true;
  task->body(0, task);
  finish_task(task);
}

void submit_task(Task *task, bool deferrable) {
  GOMP_task(run_task, &task, nullptr, sizeof task, alignof(Task *), deferrable, 0, nullptr, 0,
            nullptr);
}

}  // namespace

extern "C" {

void *__kmpc_omp_task_alloc(void *, int, int flags, size_t task_bytes, size_t shared_bytes,
                            int (*body)(int, void *)) {
  const size_t shared_offset = (task_bytes + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
  void *memory = operator new(sizeof(TaskHeader) + shared_offset + shared_bytes, kTaskAlignment);
  auto *header = new (memory) TaskHeader{(flags & kHasDestructors) != 0, false};
  auto *task = static_cast<Task *>(memset(static_cast<void *>(header + 1), 0, task_bytes));
  task->shared_variables = reinterpret_cast<char *>(task) + shared_offset;
  task->body = reinterpret_cast<int (*)(int, Task *)>(body);
  return task;
}

int __kmpc_omp_task(void *, int, void *record) {
  auto *task = static_cast<Task *>(record);
  // An untied task submits itself again to go on to its next part.
  if (header_of(task)->is_running)
    task->body(0, task);
  else
    submit_task(task, true);
  return 0;
}

int __kmpc_omp_task_with_deps(void *, int, void *task, int, void *, int, void *) {
  GOMP_taskwait();
  submit_task(static_cast<Task *>(task), false);
  return 0;
}

// Under `if(false)`, clang calls the body itself between these two.
void __kmpc_omp_task_begin_if0(void *, int, void *task) {
  header_of(static_cast<Task *>(task))->is_running = true;
}
void __kmpc_omp_task_complete_if0(void *, int, void *task) {
  finish_task(static_cast<Task *>(task));
}

int __kmpc_omp_taskwait(void *, int) {
  GOMP_taskwait();
  return 0;
}
void __kmpc_omp_taskwait_deps_51(void *, int, int, void *, int, void *, int) { GOMP_taskwait(); }
int __kmpc_omp_taskyield(void *, int, int) {
  GOMP_taskyield();
  return 0;
}
void __kmpc_taskgroup(void *, int) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(void *, int) { GOMP_taskgroup_end(); }
}
