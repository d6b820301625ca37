// Each OpenMP construct that the runtime answers, and a kernel launched from every thread.
#include <omp.h>

#include <cstdio>
#include <string>

__global__ void mark(int *marks, int thread) { marks[thread] = thread + 1; }

static int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a) if (n > 5)
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

#define PRAGMA(text) _Pragma(#text)
#define SUM(Index, count, ...)                                                            \
  {                                                                                       \
    long sum = 0, last = -1;                                                              \
    PRAGMA(omp parallel for reduction(+ : sum) lastprivate(last) schedule(__VA_ARGS__))   \
    for (Index i = 0; i < count; i++) sum += last = i;                                    \
    wrong += sum != count * (count - 1L) / 2 || last != count - 1;                        \
  }
#define SUMS(Index, count) \
  SUM(Index, count, static) SUM(Index, count, static, 7) SUM(Index, count, dynamic, 3) \
  SUM(Index, count, guided) SUM(Index, count, runtime) SUM(Index, count, auto)

int main() {
  omp_set_num_threads(4);
  int *marks, seen[4], threads = 0, entered = 0, copied = 0, serial = 0, sections = 0, wrong = 0;
  cudaMalloc(&marks, sizeof seen);
#pragma omp parallel
  {
    mark<<<1, 1>>>(marks, omp_get_thread_num());
    int value = 0;
#pragma omp single copyprivate(value)
    value = 5;
#pragma omp atomic
    copied += value;
#pragma omp critical
    entered++;
#pragma omp master
    threads = omp_get_num_threads();
#pragma omp sections reduction(+ : sections)
    {
      sections += 1;
#pragma omp section
      sections += 10;
    }
  }
  cudaMemcpy(seen, marks, sizeof seen, cudaMemcpyDeviceToHost);
  printf("threads %d entered %d copied %d sections %d\n", threads, entered, copied, sections);
  printf("marks %d %d %d %d\n", seen[0], seen[1], seen[2], seen[3]);

#pragma omp parallel num_threads(3) if (threads < 0)
  serial = omp_get_num_threads();
#pragma omp parallel num_threads(3)
#pragma omp single
  threads = omp_get_num_threads();
  SUMS(int, 1000) SUMS(size_t, 2)
  printf("serial %d chosen %d wrong sums %d\n", serial, threads, wrong);

  std::string order;
#pragma omp parallel for ordered schedule(dynamic)
  for (int i = 0; i < 8; i++)
#pragma omp ordered
    order += char('0' + i);
  int result = 0;
#pragma omp parallel
#pragma omp single
  {
#pragma omp task depend(out : result) firstprivate(order)
    result = fibonacci(12) + order.size();
#pragma omp task depend(inout : result)
    result *= 2;
  }
  printf("order %s tasks %d\n", order.c_str(), result);
}
