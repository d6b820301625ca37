#include "project.h"

int *device_values(void) {
  int class[4] = {1, 2, 3, 4}; /* Not valid C++, so this is compiled as C. */
  void *values;
  cudaMalloc(&values, sizeof class);
  cudaMemcpy(values, class, sizeof class, cudaMemcpyHostToDevice);
  return values;
}
