// Lets PoCL 3 build on an x86 processor newer than its LLVM.
//
// LLVM calls such a processor "generic", which clang then refuses. PoCL 3 has no setting for the
// name, so we replace it in the device's record, where it follows the target triple.
#include <cstring>

#include "opencl/capabilities.h"
#include "os/system.h"

namespace coclpy {

#ifdef __x86_64__
namespace {

constexpr size_t kSearchedFields = 192;

// PoCL picks its library of built-ins by these features, and kernels must match it.
const char* nearest_known_processor() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f")) return "skylake-avx512";
  if (__builtin_cpu_supports("avx2")) return "haswell";
  return __builtin_cpu_supports("avx") ? "sandybridge" : "x86-64";
}

}  // namespace

void name_unknown_processor(const Capabilities& device) {
  if (device.knows_its_processor) return;
  const char** const fields = reinterpret_cast<const char**>(device.id);
  for (size_t place = 0; place < kSearchedFields; ++place) {
    // Only an address inside a library is known to be readable.
    if (!os::is_in_a_library(fields[place]) || strncmp(fields[place], "x86_64-", 7) != 0) continue;
    const char*& processor = fields[place + 1];
    // The copy outlives this library, which may be unloaded before PoCL is.
    if (processor && strcmp(processor, "generic") == 0)
      processor = strdup(nearest_known_processor());
    return;
  }
}
#else
void name_unknown_processor(const Capabilities&) {}
#endif

}  // namespace coclpy
