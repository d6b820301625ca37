__global__ void tangle(volatile int *x) {
  if (*x) goto inside;
  do {
    x[1] = 1;
  inside:
    x[2] = 2;
  } while (x[3]);
}
