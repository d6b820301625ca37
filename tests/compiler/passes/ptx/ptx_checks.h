// Each check stores one result for each thread. The host prints a hash of each check's results.
#include <cstdio>
#include <cstring>
#include <vector>
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

constexpr int kThreads = 1024;

struct Inputs {
  u32 a, b, c, d;
  u64 x, y, z;
  float f, g, h;
  double p, q, r;
};

struct Results {
  u64* values;
  __device__ void add(u64 value) {
    values[blockIdx.x * blockDim.x + threadIdx.x] = value;
    values += kThreads;
  }
  // NaN payloads differ between devices.
  __device__ void add_real(float value) { add(value != value ? ~0u : __float_as_uint(value)); }
  __device__ void add_real(double value) { add(value != value ? ~0ull : __double_as_longlong(value)); }
};

template <class To, class From> To bits_as(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// The first 256 threads get every pair of edge values, and the rest get noise of many sizes.
inline std::vector<Inputs> make_inputs() {
  const u32 words[] = {0, 1, 2, 31, 32, 33, 64, 255, 0x8000, 0xffffff, 0x1000001, 0x7fffffff,
                       0x80000000, 0x80ff7f01, 0xfffffffe, 0xffffffff};
  const u32 floats[] = {0, 0x80000000, 1, 0x807fffff, 0x00800000, 0x3f000000, 0x3f800000, 0xbfc00000,
                        0x40200000, 0x477ff000, 0x33000001, 0x4f000000, 0xdf000001, 0x7f7fffff,
                        0xff800000, 0x7fc00000};
  u64 state = 1;
  auto next = [&] {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state ^ state >> 32;
  };
  auto sized = [&] { const u64 value = next(); return value >> next() % 64 ^ -(next() >> 63); };
  auto real = [&] { const double value = (long long)next() * 0x1p-63; return value * (1ull << next() % 24) / 64; };
  std::vector<Inputs> all(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    Inputs& in = all[i];
    in = {u32(next()), u32(sized()), u32(next()), u32(next() % 70), sized(), sized(), next(),
          float(real()), float(real()), float(real()), real(), real(), real()};
    if (i >= 256) continue;
    in.a = words[i % 16], in.b = words[i / 16];
    in.x = u64(in.a) << 32 | -(in.a & 1), in.y = (long long)int(in.b);
    in.p = in.f = bits_as<float>(floats[i % 16]), in.q = in.g = bits_as<float>(floats[i / 16]);
  }
  return all;
}

inline int run_checks(void (*kernel)(const Inputs*, Results), const std::vector<const char*>& names) {
  const std::vector<Inputs> inputs = make_inputs();
  std::vector<u64> values(names.size() * kThreads);
  Inputs* device_inputs;
  Results results;
  cudaMalloc(&device_inputs, kThreads * sizeof(Inputs));
  cudaMalloc(&results.values, values.size() * sizeof(u64));
  cudaMemcpy(device_inputs, inputs.data(), kThreads * sizeof(Inputs), cudaMemcpyHostToDevice);
  kernel<<<kThreads / 64, 64>>>(device_inputs, results);
  if (cudaGetLastError() || cudaMemcpy(values.data(), results.values, values.size() * sizeof(u64), cudaMemcpyDeviceToHost)) return 1;
  for (size_t check = 0; check < names.size(); ++check) {
    u32 hashes[2] = {};
    for (int i = 0; i < kThreads; ++i) {
      const u64 value = values[check * kThreads + i];
      u32& hash = hashes[i >= 256];
      hash = ((hash ^ hash >> 15) + u32(value)) * 0x9e3779b1 + u32(value >> 32) * 0x85ebca6b;
    }
    printf("%08x %08x %.56s\n", hashes[0], hashes[1], names[check]);
  }
  return 0;
}
