#include "opencl/trials.h"

#include "runtime.h"

namespace coclpy {
namespace {

constexpr size_t kTrialThreads = 80;

// The product's low half survives only if nothing is rounded before the sum.
constexpr char kFmaTrial[] = R"(
__kernel void probe(__global uint *passes) {
  const float small = (get_local_id(0) + 1) * 0x1p-23f;
  if (fma(1 + small, 1 - small, -1.0f) == -small * small) atomic_inc(passes);
})";

// The first and the last warp take turns. Each gives up in the end, so that the trial cannot hang.
constexpr char kProgressTrial[] = R"(
__kernel void probe(__global uint *passes) {
  volatile __local int turn;
  const int thread = get_local_id(0);
  if (thread == 0) turn = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  bool was_served = true;
  if (thread == 0 || thread == COCLPY_WORKERS - 1)
    for (int own = thread != 0; own < 16 && was_served; own += 2) {
      for (int tries = 0; tries < 1 << 15 && turn != own; ++tries) {}
      was_served = atomic_cmpxchg(&turn, own, own + 1) == own;
    }
  if (was_served) atomic_inc(passes);
})";

constexpr char kSoftFma[] = R"(
// The significand with its top bit at 61, and the exponent of bit 0.
static ulong fma_lifted(ulong digits, int *power) {
  const int shift = clz(digits) - 2;
  *power -= shift;
  return digits << shift;
}
static ulong fma_digits(float x, int *power) {
  const uint field = as_uint(x) >> 23 & 255;
  *power += max((int)field, 1) - 150;
  return (as_uint(x) & 0x7fffff) | (field ? 0x800000 : 0);
}
static ulong fma_lowered(ulong digits, int shift) {
  return shift > 62 ? digits != 0 : digits >> shift | ((digits & ((1ul << shift) - 1)) != 0);
}
static float __attribute__((overloadable)) fma_in_integers(float a, float b, float c) {
#pragma OPENCL FP_CONTRACT OFF
  if (!isfinite(a) || !isfinite(b) || !(as_uint(a) << 1) || !(as_uint(b) << 1)) return a * b + c;
  if (!isfinite(c)) return c + c;
  if (!(as_uint(c) << 1)) return a * b;
  int first = 0, second = 0;
  ulong product = fma_digits(a, &first);
  product *= fma_digits(b, &first);
  product = fma_lifted(product, &first);
  const ulong addend = fma_lifted(fma_digits(c, &second), &second);
  const int power = max(first, second);
  const long x = fma_lowered(product, power - first), y = fma_lowered(addend, power - second);
  const long sum = ((as_int(a) ^ as_int(b)) < 0 ? -x : x) + (as_int(c) < 0 ? -y : y);
  if (!sum) return 0;
  const ulong size = abs(sum);
  const int last = max(power + 40 - (int)clz(size), -149), shift = last - power - 2;
  const uint kept = shift < 0 ? size << -shift : fma_lowered(size, shift);
  const uint bits = ((uint)min(last + 149, 254) << 23) + ((kept + 1 + (kept >> 2 & 1)) >> 2);
  return as_float(min(bits, 0x7f800000u) | (sum < 0 ? 0x80000000u : 0));
}
#ifndef COCLPY_SOFT_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
static double __attribute__((overloadable)) fma_in_integers(double a, double b, double c) {
  return fma(a, b, c);
}
#endif
#undef fma
#define fma fma_in_integers
)";

// Other chips' compilers may end the process on these built-ins, so they stop before them.
constexpr char kWaveProducts[] = R"(
#if !defined(__GFX11__) && !defined(__gfx1100__) && !defined(__gfx1101__) && !defined(__gfx1102__)
#error not RDNA 3
#endif
#define COCLPY_WAVE_PRODUCTS
)";

bool is_listed(const char* variable, const char* trial) {
  return contains("," + std::string(setting(variable)) + ",", "," + std::string(trial) + ",");
}

// Each work-item of the kernel `probe` counts itself if what it computed is right.
bool run_trial(Device& device, const std::string& source, const std::string& options) {
  const cl::Api& api = device.api;
  const DefaultFloatMode mode;
  const BuiltKernel probe(device, "probe", "probe", source, options, false);
  if (!probe.kernel) return false;
  cl::Status status;
  const cl::Buffer word =
      api.CreateBuffer(device.context, cl::kMemoryReadWrite, 4, nullptr, &status);
  check(status, "allocate a trial's result");
  const cl::Queue queue = device.service().queue();
  uint32_t passes = 0;
  const bool has_run =
      !api.EnqueueWriteBuffer(queue, word, true, 0, 4, &passes, 0, nullptr, nullptr) &&
      !api.SetKernelArg(probe.kernel, 0, sizeof word, &word) &&
      !api.EnqueueNDRangeKernel(queue, probe.kernel, 1, nullptr, &kTrialThreads, &kTrialThreads, 0,
                                nullptr, nullptr) &&
      !api.EnqueueReadBuffer(queue, word, true, 0, 4, &passes, 0, nullptr, nullptr);
  api.ReleaseMemObject(word);
  return has_run && passes == kTrialThreads;
}

// The verdict is kept for as long as the driver stays the same.
bool passes_trial(Device& device, const char* name, const std::string& source) {
  if (is_listed("COCLPY_TRUST", name)) return true;
  const std::string options = " -DCOCLPY_WORKERS=" + std::to_string(kTrialThreads);
  const std::string key =
      "verdict\n" + cache_key(device.capabilities, source, device_options(device.capabilities));
  std::string verdict;
  if (uses_cache() && load_binary(key, verdict)) return verdict == "passed";
  const bool passes = run_trial(device, source, options);
  if (uses_cache()) store_binary(key, passes ? "passed" : "failed");
  return passes;
}

}  // namespace

bool is_distrusted(const char* path) { return is_listed("COCLPY_DISTRUST", path); }

bool has_texture_units(const Device& device) {
  static const bool is_trusted = is_listed("COCLPY_TRUST", "images"), is_off = is_distrusted("images");
  return is_trusted || (device.capabilities.dialect == Dialect::Ptx && !is_off);
}

bool has_native_warps(Device& device, const std::function<std::string()>& probe) {
  const Capabilities& capabilities = device.capabilities;
  if (capabilities.warps != WarpMode::Native) return false;
  if (!device.has_native_warps) {
    device.has_native_warps =
        !is_distrusted("warps") && capabilities.dialect != Dialect::Plain &&
        (capabilities.dialect == Dialect::Ptx || passes_trial(device, "warps", probe()));
    if (!*device.has_native_warps && !setting("COCLPY_WARPS").empty())
      notice("%s has no native warps, so the local form is used", capabilities.name.c_str());
  }
  // Wide sub-groups stand in for AMD's waves in tests, and must fail this trial.
  const bool has_waves = capabilities.dialect == Dialect::Amdgcn || capabilities.sub_group_size;
  if (*device.has_native_warps && has_waves && !device.has_wave_products) {
    // The trial in a bundle of release 0.1.0 has no products.
    const std::string text = probe();
    device.has_wave_products = contains(text, "COCLPY_WAVE_PRODUCTS") &&
                               !is_distrusted("wmma") &&
                               passes_trial(device, "wmma", kWaveProducts + text);
  }
  return *device.has_native_warps;
}

bool has_independent_warps(Device& device) {
  if (!device.has_independent_warps)
    device.has_independent_warps =
        !is_distrusted("progress") &&
        (device.capabilities.dialect == Dialect::Ptx || passes_trial(device, "progress", kProgressTrial));
  return *device.has_independent_warps;
}

bool has_exact_fma(Device& device) {
  if (!device.has_exact_fma)
    device.has_exact_fma = !is_distrusted("fma") &&
                           (device.capabilities.has_sound_fma || passes_trial(device, "fma", kFmaTrial));
  return *device.has_exact_fma;
}

std::string with_workarounds(Device& device, std::string source) {
  if (device.has_wave_products.value_or(false)) source = kWaveProducts + source;
  return contains(source, "fma(") && !has_exact_fma(device) ? kSoftFma + source : source;
}

}  // namespace coclpy
