#include "launch/host_atomics.h"

#include <algorithm>

#include "runtime.h"

namespace coclpy {

void HostAtomics::find(const Kernel& kernel, const Device& device,
                       const std::vector<Address>& addresses, const std::vector<Mirror*>& mirrors) {
  if (!kernel.has_system_atomics || device.reaches_host_memory) return;
  for (const auto& entry : runtime().host_visible) {
    const Allocation& array = *entry.second;
    const auto is_inside = [&](Address it) { return it - array.address <= array.size; };
    const auto is_its = [&](const Mirror* mirror) { return &mirror->slab == array.slab; };
    if (array.kind != MemoryKind::Managed ||
        !(kernel.follows_pointers || std::any_of(addresses.begin(), addresses.end(), is_inside)))
      continue;
    are_at_risk_ = true;
    // Mirrors and loans see to their own. Other drivers watch their pages' rights themselves.
    if (array.slab->backing == Backing::ZeroCopy && is_coherent(array, device) &&
        std::none_of(mirrors.begin(), mirrors.end(), is_its))
      guard_.ranges.emplace_back(array.address, array.size);
  }
}

void HostAtomics::run(const Kernel& kernel, Stream& stream, const std::function<void()>& enqueue) {
  Device& device = stream.device;
  if (!kernel.may_wait && !device.may_await_host()) {
    for (const auto& each : device.streams) each->finish_locked();
    guard_.raise();
    const Finally lower([&] { guard_.lower(); });
    enqueue();
    return stream.finish_locked();
  }
  if (guard_.ranges.empty()) return enqueue();
  if (kernel.may_wait)
    guard_.complaint = "the host stores to managed memory while kernel " + kernel.name +
                       " seems to wait for it. The kernel has atomics of system scope, which " +
                       device.capabilities.name +
                       " cannot keep atomic with the host's; signal through pinned memory";
  stream.enqueue_call([guard = guard_] { guard.raise(); });
  const auto lower = [&] { stream.enqueue_call([guard = guard_] { guard.lower(); }); };
  try {
    enqueue();
  } catch (const Failure&) {
    lower();
    throw;
  }
  lower();
}

}  // namespace coclpy
