/* The legacy cuBLAS API, from plain C. */
#include <cublas.h>
#include <stdio.h>

int main(void) {
  float host[4] = {1, 2, 3, 4}, *a, *c;
  cublasInit();
  cublasAlloc(4, sizeof(float), (void**)&a);
  cublasAlloc(4, sizeof(float), (void**)&c);
  cublasSetVector(4, sizeof(float), host, 1, a, 1);
  cublasSgemm('T', 'n', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
  cublasSaxpy(1, -8, a, 1, c + 1, 1);
  cublasSaxpy(1, -20, a, 1, c + 3, 1);
  cublasGetVector(4, sizeof(float), c, 1, host, 1);
  printf("%g %g %g %g\n", host[0], host[1], host[2], host[3]);
  printf("amax %d dot %g\n", cublasIsamax(4, c, 1), cublasSdot(4, c, 1, c, 1));

  printf("errors %d", cublasGetError());
  cublasSgemm('x', 'n', 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
  printf(" %d", cublasGetError());
  printf(" %d\n", cublasGetError());
  cublasFree(a);
  cublasFree(c);
  return cublasShutdown();
}
