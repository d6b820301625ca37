// Recursion, indirect calls, printf and the heap. With an argument, runs the fault that it names.
#include <cassert>
#include <cstdio>
#include <cstring>

#define BOTH __host__ __device__ __noinline__

struct Path { int steps[5]; };
BOTH int explore(Path path, int depth) {
  if (depth == 0) return path.steps[0] + 3 * path.steps[4];
  path.steps[depth % 5] += depth;
  const int first = explore(path, depth - 1);
  path.steps[0] ^= first;
  return (first + explore(path, depth / 2) + path.steps[depth % 5]) % 1009;
}

struct Node {
  __host__ __device__ virtual double value() const = 0;
};
struct Leaf : Node {
  double number;
  BOTH double value() const override { return number; }
};
struct Difference : Node {
  const Node *left, *right;
  BOTH double value() const override { return left->value() - 2 * right->value(); }
};
BOTH int evaluate(int seed) {
  Leaf leaf;
  Difference chain[6];
  leaf.number = seed;
  for (int k = 0; k < 6; ++k) {
    chain[k].left = k ? static_cast<Node*>(chain + k - 1) : &leaf;
    chain[k].right = k && (seed >> k & 1) ? static_cast<Node*>(chain + k / 2) : &leaf;
  }
  return int(static_cast<Node*>(chain + seed % 6)->value());
}

__device__ __noinline__ int sum_in_halves(int* values, int count) {
  if (count == 1) return values[0];
  const int own = values[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < count / 2) values[threadIdx.x] = own + values[threadIdx.x + count / 2];
  __syncthreads();
  return sum_in_halves(values, count / 2) ^ count;
}

__global__ void recurse(int* out) {
  __shared__ int values[64];
  const int i = threadIdx.x;
  values[i] = i;
  out[i] = explore({{i, 1, 2, 3, 4}}, i % 7) + evaluate(i) + sum_in_halves(values, 64);
}

__global__ void print(const char* format, int one) {
  __shared__ char word[4];
  memcpy(word, "sh\0", 4);
  word[2] = '0' + one;
  const int known = printf("%*d|%.*f|%s|%s|\"\\?\?/\xc3\xa9\n", 3 * one, one, one, 0.75, word, one ? nullptr : word);
  const int unknown = printf(format, 'a' + one, 1ll << 40, word, 2, one, 0.5f, "literal");
  printf(one ? "%d %d\n" : "%d\n", known, unknown);
}

// Freed pieces must merge again, and live ones must not overlap.
__global__ void churn(int* wrong) {
  for (int round = 0; round < 40; ++round) {
    const int count = 1 + (threadIdx.x * 37 + round * 101) % 3000;
    int* own = new int[count];
    own[0] = own[count - 1] = threadIdx.x;
    __syncthreads();
    if (size_t(own) % 16 || own[0] != threadIdx.x || own[count - 1] != threadIdx.x) *wrong = 1;
    delete[] own;
  }
}
__global__ void allocate_most(size_t bytes) {
  void *most = malloc(bytes), *more = malloc(bytes);
  printf("most %d, more %d\n", most != nullptr, more != nullptr);
  free(most);
  free(more);
}

__device__ __noinline__ unsigned descend(unsigned n) { return n ? descend(n - 1) % 1000 * 3 + n : 0; }
__device__ unsigned (*known_function)(unsigned) = descend;
__global__ void fault(char kind, int* out, unsigned (*stray)(unsigned)) {
  if (kind == 'd') *out = known_function(1000000);
  if (kind == 'p') *out = stray(1);
  if (kind == 't') asm volatile("trap;");
  assert(kind != 'a' || threadIdx.x % 4 != 3);
}

int main(int argc, char** argv) {
  int *device, host[64];
  cudaMalloc(&device, sizeof host + 64);
  if (argc > 1) {
    fault<<<1, 4>>>(argv[1][0], device, reinterpret_cast<unsigned (*)(unsigned)>(4));
    return printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())) < 0;
  }
  recurse<<<1, 64>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < 64; ++i) wrong += host[i] != explore({{i, 1, 2, 3, 4}}, i % 7) + evaluate(i) + (2016 ^ 126);
  printf("recursion: %d wrong\n", wrong);

  const char format[] = "%c %lld%% %s %*d %.2f %s\n";
  cudaMemcpy(device, format, sizeof format, cudaMemcpyHostToDevice);
  print<<<1, 1>>>(reinterpret_cast<char*>(device), 1);

  cudaMemset(device, 0, sizeof(int));
  churn<<<4, 64>>>(device);
  allocate_most<<<1, 1>>>(7 << 20);
  cudaMemcpy(&wrong, device, sizeof wrong, cudaMemcpyDeviceToHost);
  printf("heap: %d wrong\n", wrong);
  return cudaDeviceSynchronize();
}
