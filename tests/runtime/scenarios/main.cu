#include "scenario.h"

__global__ void step(int* data, int key) { data[threadIdx.x] = data[threadIdx.x] * 3 + key; }

__global__ void walk(Link first) {
  for (Link link = first;; link = *link.next) {
    ++link.values[threadIdx.x];
    if (!link.next) return;
  }
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    scenarios().at(argv[i])();
    printf("passed %s\n", argv[i]);
  }
}
