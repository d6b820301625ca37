// Pointers in places that address-space inference finds hard. Each kernel checks itself.
#include <cstdint>
#include <cstdio>
#include <cstring>

__device__ int last_failure;
#define EXPECT(condition) if (!(condition)) atomicMax(&last_failure, __LINE__)

struct Span { int* data; int size; };
struct Node { Node* next; int value; };
struct Empty {};
struct __align__(16) Mixed { float4 v; char c; short s[5]; int* p; };
struct __attribute__((packed)) Packed { char tag; int* pointer; double weight; };
struct Large { int values[900]; int* out; };

__constant__ int offsets[4] = {3, 2, 1, 0};
__device__ int numbers[4] = {10, 20, 30, 40};
__device__ int* into_numbers = numbers + 2;

__global__ void spans(int* global, int which) {
  __shared__ int tile[32];
  extern __shared__ int dynamic[];
  int mine[2] = {1, 2}, t = threadIdx.x;
  Span all[5] = {{global + t, 1}, {tile + t, 1}, {mine, 2}, {dynamic + t, 1}, {nullptr, 0}}, copy;
  for (int i = 0; i < 5; i++) {
    memcpy(&copy, all + (i + which) % 5, sizeof copy);
    if (copy.data) copy.data[copy.size - 1] = t + 100 * ((i + which) % 5);
  }
  EXPECT(global[t] == t && tile[t] == t + 100 && mine[1] == t + 200 && dynamic[t] == t + 300);
  int* maybe = which == 1 ? tile : nullptr;
  EXPECT(maybe != nullptr && maybe + 32 > tile + t);
  __syncthreads();
  atomicAdd(t & which ? tile : global, 1);
  __syncthreads();
  EXPECT(tile[0] == 116 && global[0] == 16);
}

__global__ void numbers_and_back(int* global, int one) {
  extern __shared__ char raw[];
  int t = threadIdx.x;
  auto* aligned = reinterpret_cast<float4*>((reinterpret_cast<uintptr_t>(raw + one) + 15) & ~uintptr_t(15));
  aligned[t] = make_float4(t, 1, 2, 3);
  __syncthreads();
  EXPECT(reinterpret_cast<float*>(raw + 16)[4 * (31 - t)] == 31 - t);
  uintptr_t tagged = reinterpret_cast<uintptr_t>(t & 1 ? global + t : reinterpret_cast<int*>(aligned + t) + 1) | one;
  global[t] = 5;
  __syncthreads();
  tagged = __shfl_xor_sync(~0u, tagged, 1);
  EXPECT(*reinterpret_cast<int*>(tagged ^ 1) == (t & 1 ? __float_as_int(1) : 5));
}

__global__ void list_on_the_stack(int length) {
  Node nodes[8], *head = nullptr;
  for (int i = 0; i < length; i++) nodes[i * 3 % 8] = {head, i + int(threadIdx.x)}, head = nodes + i * 3 % 8;
  __syncthreads();
  int sum = 0;
  for (Node** link = &head; *link; link = &(*link)->next) sum = sum * 2 + (*link)->value - threadIdx.x;
  EXPECT(sum == 98);
}

__device__ const char* name_of(int n) { return n == 0 ? "zero" : n == 1 ? "one" : "many"; }

__global__ void tables(int one) {
  static const short squares[] = {0, 1, 4, 9};
  const float limits[] = {-INFINITY, 0.5f, NAN};
  const int* source = threadIdx.x & one ? offsets : into_numbers;
  EXPECT(source[one] == (threadIdx.x & 1 ? 2 : 40));
  EXPECT(name_of(threadIdx.x)[one] == (threadIdx.x == 0 ? 'e' : threadIdx.x == 1 ? 'n' : 'a'));
  EXPECT(squares[threadIdx.x % 4] == threadIdx.x % 4 * (threadIdx.x % 4));
  EXPECT(isinf(limits[one - 1]) && isnan(limits[one + 1]));
}

__global__ void parameters(Empty, bool flag, char c, Mixed mixed, Packed packed, double2 pair, short s) {
  EXPECT(flag && c == -3 && s == -300 && pair.y == 2.5 && mixed.v.w == 4 && mixed.c == 'x');
  EXPECT(mixed.s[threadIdx.x % 5] == threadIdx.x % 5 + 1 && packed.weight == 0.25);
  mixed.s[threadIdx.x % 5] = threadIdx.x;
  __syncthreads();
  EXPECT(mixed.s[threadIdx.x % 5] == threadIdx.x && mixed.s[(threadIdx.x + 1) % 5] == (threadIdx.x + 1) % 5 + 1);
  EXPECT(packed.pointer == mixed.p + 1);
}

__global__ void large(Large block, int step) {
  const int* source = threadIdx.x & 1 ? block.values : block.out;
  block.out[threadIdx.x] = threadIdx.x * 2;
  __syncthreads();
  EXPECT(source[threadIdx.x * step] == threadIdx.x * 2);
}

int main() {
  int* global;
  cudaMalloc(&global, 32 * sizeof(int));
  spans<<<1, 32, 32 * sizeof(int)>>>(global, 1);
  numbers_and_back<<<1, 32, 33 * sizeof(float4)>>>(global, 1);
  list_on_the_stack<<<2, 40>>>(5);
  tables<<<1, 32>>>(1);
  parameters<<<1, 32>>>({}, true, -3, {{1, 2, 3, 4}, 'x', {1, 2, 3, 4, 5}, global}, {'t', global + 1, 0.25}, {1, 2.5}, -300);
  Large block = {{}, global};
  for (int i = 0; i < 900; i++) block.values[i] = 2 * i;
  large<<<1, 32>>>(block, 1);
  int found = -1;
  cudaMemcpyFromSymbol(&found, last_failure, sizeof found);
  printf("%s, last failure at line %d\n", cudaGetErrorName(cudaGetLastError()), found);
}
