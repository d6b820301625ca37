/* cuBLASXt works on the host's arrays, and leaves their padding and unused triangles alone. */
#include <cublasXt.h>
#include <stdio.h>

void show(const float* values) {
  for (int i = 0; i < 6; ++i) printf(i < 5 ? "%g " : "%g\n", values[i]);
}

int main(void) {
  const float a[] = {1, 2, 3, 4, 5, 6}, triangle[] = {2, 1, 99, 4}, one = 1, zero = 0;
  float c[] = {7, 7, 7, 7, 7, 7};
  int device = 0;
  cublasXtHandle_t handle;
  cublasXtCreate(&handle);
  printf("%d\n", cublasXtSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 3, &one, a, 3, a, 3, &zero, c, 3));
  cublasXtDeviceSelect(handle, 1, &device);
  cublasXtSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 3, &one, a, 3, a, 3, &zero, c, 3);
  show(c);
  cublasXtSsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 2, 3, &one, a, 2, &one, c, 3);
  show(c);
  cublasXtStrmm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 2, 3, &one, triangle, 2, a, 2, c, 2);
  show(c);
  cublasXtStrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 2, 3, &one, triangle, 2, c, 2);
  show(c);
  cublasXtSsymm(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, 3, 2, &one, triangle, 2, a, 3, &zero, c, 3);
  show(c);
  return cublasXtDestroy(handle);
}
