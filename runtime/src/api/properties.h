// How a device describes itself in CUDA's terms.
#pragma once

#include "runtime.h"

namespace COCLPY_INTERNAL coclpy {

constexpr int kCapabilityMajor = 8, kCapabilityMinor = 0;
constexpr size_t kThreadsPerProcessor = 2048, kBlocksPerProcessor = 32;
constexpr size_t kSharedBytesPerProcessor = 164 * kKiB;

cudaDeviceProp properties_of(int ordinal);

}  // namespace coclpy
