// Flags that were filled as bytes, or viewed from another type, are true unless they are zero.
#include <cstdio>

struct Node {
  bool is_seen;
};

__global__ void read_flags(const bool* flags, const Node* nodes, int* out) {
  const int i = threadIdx.x;
  out[i] = 0;
  if (nodes[i].is_seen) out[i] += 1;
  if (!flags[i]) out[i] += 100;
}

int main() {
  const unsigned char bytes[] = {0, 1, 2, 3, 128, 254, 255};
  constexpr int kCount = sizeof bytes;
  void* flags;
  int *out, found[kCount];
  cudaMalloc(&flags, kCount);
  cudaMalloc(&out, sizeof found);
  cudaMemcpy(flags, bytes, kCount, cudaMemcpyHostToDevice);
  read_flags<<<1, kCount>>>(static_cast<bool*>(flags), static_cast<Node*>(flags), out);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  for (int i = 0; i < kCount; ++i) printf("%d: %d\n", bytes[i], found[i]);
}
