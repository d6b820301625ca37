#include <iostream>

#include "project.h"

int main() {
  int *values = device_values(), results[4];
  set_factor(10);
  add_one(values);
  int calls = apply_scale(values);
  cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost);
  for (int result : results) std::cout << result << ' ';
  std::cout << "after " << calls << " calls\n";
  return cudaGetLastError();
}
