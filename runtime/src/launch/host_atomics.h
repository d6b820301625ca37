// Keeps a kernel's atomics on managed memory atomic with the host's.
//
// CUDA moves a managed page to whoever updates it. Across a bus, a kernel would write over the
// updates that the host makes meanwhile. So the host's stores wait until the kernel has ended.
#pragma once

#include "launch/bundle.h"
#include "memory/mirror.h"
#include "os/write_guard.h"

namespace COCLPY_INTERNAL coclpy {

class HostAtomics {
 public:
  // Finds the managed memory that the kernel's atomics of system scope could reach.
  void find(const Kernel& kernel, const Device& device, const std::vector<Address>& addresses,
            const std::vector<Mirror*>& mirrors);
  bool are_at_risk() const { return are_at_risk_; }
  void run(const Kernel& kernel, Stream& stream, const std::function<void()>& enqueue);

 private:
  bool are_at_risk_ = false;
  os::WriteGuard guard_;
};

}  // namespace coclpy
