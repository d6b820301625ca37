// Fast paths prove themselves on the user's device before their first use.
#pragma once

#include "launch/bundle.h"

namespace COCLPY_INTERNAL coclpy {

struct Device;

// `probe` is the trial's text, which every bundle with a native form carries.
bool has_native_warps(Device& device, const std::function<std::string()>& probe);
// Whether a warp goes on while another of its work-group waits for it in a loop.
bool has_independent_warps(Device& device);
bool has_exact_fma(Device& device);
// Only NVIDIA's filter as CUDA's do.
bool has_texture_units(const Device& device);
bool is_distrusted(const char* path);

// `source`, behind the text that acts on the trials' verdicts.
std::string with_workarounds(Device& device, std::string source);

}  // namespace coclpy
