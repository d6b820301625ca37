/* Uses the runtime as software does that finds CUDA only when it runs. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **names) {
  void *runtime = dlopen(names[1], RTLD_NOW), *driver = dlopen(names[2], RTLD_NOW);
  if (!runtime || !driver) return puts(dlerror());
  int (*allocate)(void **, size_t) = dlsym(runtime, "cudaMalloc");
  int (*copy)(void *, const void *, size_t, int) = dlsym(runtime, "cudaMemcpy");
  int (*release)(void *) = dlsym(runtime, "cudaFree");
  int (*copy_out)(void *, void *, size_t) = dlsym(driver, "cuMemcpyDtoH_v2");
  void *memory;
  char first[6], second[6];
  if (allocate(&memory, 6) || copy(memory, "hello", 6, 1) || copy(first, memory, 6, 2)) return 1;
  if (copy_out(second, memory, 6) || release(memory)) return 2;
  printf("%s %s %d\n", first, second, release(memory));
  return 0;
}
