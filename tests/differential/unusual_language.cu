// C++ that reaches the rarer corners of LLVM's output. Each kernel prints what it computed.
#include <cstdio>

typedef float Floats __attribute__((vector_size(16)));
typedef signed char Bytes __attribute__((vector_size(16)));
struct Empty {};
struct Pair {
  int a, b;
  __device__ int first() { return a; }
  __device__ int second() { return b; }
};
struct Base {
  int x = 3;
  __device__ virtual int& get() { return x; }
};
struct Derived : virtual Base {
  int y = 5;
  __device__ int& get() override { return y; }
};
struct Node {
  Node *left, *right;
  int value;
};
__device__ Node leaf{nullptr, nullptr, 2};
__device__ Node root{&leaf, &root, 1};

__global__ void odd_parameters(int one, __int128 wide, Floats floats, Empty, bool yes) {
  const Floats squares = floats * floats + 1;
  _Float16 third = one;
  third /= 3;
  printf("%g %d %d %d %d\n", squares[one], Bytes(squares)[13 + one], int(wide >> 70), yes,
         int(third * 1000));
}

__global__ void indirection(int one) {
  Base base;
  Derived derived;
  Base* objects[] = {&base, &derived};
  int (Pair::*method)() = one ? &Pair::second : &Pair::first;
  int Pair::*member = one ? &Pair::a : &Pair::b;
  Pair pair{3, 4};
  printf("%d %d %d %d %d\n", objects[1 - one]->get(), objects[one]->get(), (pair.*method)(),
         pair.*member, root.right->left->value);
}

__global__ void builtins(int one) {
  char bytes[40];
  for (int i = 0; i < 40; ++i) bytes[i] = i;
  __builtin_memmove(bytes + one, bytes, 30 + one);
  int product;
  printf("%d %d\n", bytes[20 * one], __builtin_mul_overflow(one + 0x3fffffff, 4, &product));
}

int main() {
  odd_parameters<<<1, 1>>>(1, __int128(5) << 70, Floats{1, 2, 3, 4}, Empty{}, true);
  indirection<<<1, 1>>>(1);
  builtins<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
