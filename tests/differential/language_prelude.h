// What the random language kernels share. Every operation here is defined for all operands.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define BOTH __host__ __device__
typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;
typedef unsigned __int128 u128;
typedef __int128 i128;

constexpr int THREADS = 24, BLOCKS = 2;

template <class T> struct Wrapping { typedef u32 type; };
template <> struct Wrapping<u64> { typedef u64 type; };
template <> struct Wrapping<i64> { typedef u64 type; };
template <> struct Wrapping<u128> { typedef u128 type; };
template <> struct Wrapping<i128> { typedef u128 type; };

#define OPERATION(name, result)              \
  template <class T> BOTH T name(T a, T b) { \
    typedef typename Wrapping<T>::type U;    \
    const U x = a, y = b;                    \
    const u32 bits = 8 * sizeof(T), count = y % bits; \
    (void)x, (void)count;                    \
    return T(result);                        \
  }
OPERATION(plus, x + y)
OPERATION(minus, x - y)
OPERATION(times, x * y)
OPERATION(over, b == 0 || b == T(-1) ? a : a / b)
OPERATION(modulo, b == 0 || b == T(-1) ? a : a % b)
OPERATION(left, x << count)
OPERATION(right, a >> count)
OPERATION(rotate, x << count | x >> (bits - count) % bits)
OPERATION(least, a < b ? a : b)
OPERATION(most, a > b ? a : b)
OPERATION(distance, a > b ? x - y : y - x)
OPERATION(floored, a > b ? x - y : 0)
OPERATION(capped, T(x + y) < a ? T(-1) : T(x + y))
OPERATION(order, (a > b) - (a < b))

template <class To, class From> BOTH To pun(const From& from, u32 offset) {
  To to;
  memcpy(&to, (const char*)&from + offset % (sizeof(From) - sizeof(To) + 1), sizeof(To));
  return to;
}

BOTH inline u64 mix(u64 hash, u128 value) {
  hash = (hash ^ u64(value) ^ u64(value >> 64) * 3) * 0x9e3779b97f4a7c15ull;
  return hash ^ hash >> 29;
}

template <class Record> void scramble(Record& record, u64 seed) {
  u8 bytes[sizeof(Record)];
  for (u8& byte : bytes) byte = u8((seed = mix(seed, 1)) >> 8);
  memcpy(&record, bytes, sizeof(Record));
}

// Runs a case on the device, then on the host, and prints whether they agree.
template <class Record, class Kernel, class Body>
void check(int seed, Kernel kernel, Body body, const Record& symbol) {
  constexpr int count = THREADS * BLOCKS;
  static Record records[count], after[count], fixed, parameter, shared;
  static u64 hashes[count];
  for (int id = 0; id < count; ++id) scramble(records[id], seed * 100ull + id);
  scramble(fixed, seed + 7), scramble(parameter, seed + 9);
  Record* device_records;
  u64* device_hashes;
  cudaMalloc(&device_records, sizeof records);
  cudaMalloc(&device_hashes, sizeof hashes);
  cudaMemcpy(device_records, records, sizeof records, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(symbol, &fixed, sizeof fixed);
  kernel<<<BLOCKS, THREADS>>>(device_hashes, device_records, parameter);
  cudaMemcpy(hashes, device_hashes, sizeof hashes, cudaMemcpyDeviceToHost);
  cudaMemcpy(after, device_records, sizeof after, cudaMemcpyDeviceToHost);
  cudaFree(device_records), cudaFree(device_hashes);
  const cudaError_t error = cudaGetLastError();
  int wrong = 0;
  for (int id = 0; id < count; ++id) {
    wrong += hashes[id] != body(id, &records[id], &shared, &fixed, parameter) ||
             after[id].hash() != records[id].hash();
  }
  printf("%d %s\n", seed, error ? cudaGetErrorName(error) : wrong ? "differs" : "agrees");
  fflush(stdout);
}
