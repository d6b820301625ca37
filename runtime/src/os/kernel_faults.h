// Wild accesses in kernels that a driver runs inside this process.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {
namespace os {

struct KernelFaults {
  // Marks a kernel as ours. Those of other OpenCL code are left alone.
  void watch(const std::string& entry, const std::string& name);

  bool is_contained = false;
  std::mutex mutex;
  std::map<std::string, std::string> names;  // By the driver's symbol.
  std::atomic<bool> has_happened{false};     // While it is set, our kernels do nothing.
};

// What the driver should call in place of the C library's function `name`, or null.
void* guarding_call(std::string_view name, KernelFaults& record);
// For a signal handler. It does not return in a guarded kernel, and gives true if the signal was
// only meant to stop one.
bool leave_kernel(int number, bool is_from_a_thread);

}  // namespace os
}  // namespace coclpy
