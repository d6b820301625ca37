// How a device describes itself in CUDA's terms.
#pragma once

#include "runtime.h"

namespace COCLPY_INTERNAL coclpy {

constexpr size_t kThreadsPerProcessor = 2048, kBlocksPerProcessor = 32;

// The compute capability that every device reports, such as 80.
int reported_architecture();
// The most shared memory that a kernel may opt in to.
size_t shared_bytes_limit();
cudaDeviceProp properties_of(int ordinal);
std::optional<int> attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute);

}  // namespace coclpy
