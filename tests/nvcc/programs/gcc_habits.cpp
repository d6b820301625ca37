// Code that gcc accepts and clang does not. Built as CUDA, it prints what gcc's build prints.
#include <cstdio>
#include <type_traits>

#define SHOW(value) show(value, __LINE__)
char bytes[64];
void show(void* p, int line) { printf("%d: void %d\n", line, int((char*)p - bytes)); }
void show(const void* p, int line) { printf("%d: const void %d\n", line, int((char*)p - bytes)); }
void show(int* p, int line) { printf("%d: int %d\n", line, int((char*)p - bytes)); }
void show(char* p, int line) { printf("%d: char %d\n", line, int(p - bytes)); }
void show(long n, int line) { printf("%d: number %ld\n", line, n); }

template <class T>
void walk(T p) {
  SHOW(p + 2 * 3 - 1), SHOW(2 + p);
  p += 1 ? 4 : 5;
  p -= 1;
  T before = p++;
  SHOW(before), SHOW(p);
  T &same = --p;
  SHOW(same);
}

struct Pair { int a, b; };
struct Holder { void* slots[2]; };

int main(int argc, char**) {
  walk<void*>(bytes);
  walk<const void*>(bytes);
  walk((int*)bytes);
  Holder holder = {{bytes, bytes + 8}}, *held = &holder;
  int turn = 0;
  held->slots[turn++] += 1'0 /* é + */ + sizeof "p + 1" + sizeof R"(" + ')";
  (*held).slots[turn++]++;
  SHOW(holder.slots[0]), SHOW(holder.slots[1]), SHOW((long)turn);
#line 500 "elsewhere.cpp"
  const int n = argc + 3;
  int zeros[n] = {0}, listed[n] = {7, /* ; */ zeros[1] + 8}, empty[n]{}, after = listed[1];
  Pair pairs[n] = {{1, 2}, {3}};
  double grid[n][n] = {{0}}, rows[n][2] = {{1, 2}, {3, 4}};
  const char* names[n] = {"first; {"};
  int Pair::*members[n] = {};
  static_assert(std::is_same<decltype(after), int>::value, "");
  for (int i = 0; i < n; ++i)
    printf("%d %d %d %d %d %g %g %s %d\n", zeros[i], listed[i], empty[i], pairs[i].a, pairs[i].b,
           grid[i][i], rows[i][1], names[i] ? names[i] : "none", members[i] == nullptr);
  printf("%d %zu\n", after, sizeof grid);
}
