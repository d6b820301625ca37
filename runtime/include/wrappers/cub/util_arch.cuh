// Clang compiles a kernel's body for the host too. CUB 3.4 then tunes for capability 0, for which
// its scans by key have no policy, so the host is given the device's.
#pragma once

#include <cub/version.cuh>

#if defined(__CUDA_ARCH__) || CUB_VERSION / 100 != 3004
#include_next <cub/util_arch.cuh>
#else

#define current_policy policy_for_capability_0
#include_next <cub/util_arch.cuh>
#undef current_policy

CUB_NAMESPACE_BEGIN
namespace detail {
template <class PolicySelector>
__host__ __device__ constexpr auto current_policy() {
  return select_policy<PolicySelector>(::cuda::compute_capability(80));
}
}  // namespace detail
CUB_NAMESPACE_END

#endif
