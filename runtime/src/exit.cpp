// The end of the process: finishes queued work, for its output and for drivers that would crash.
#include <algorithm>
#include <thread>

#include "runtime.h"

namespace coclpy {
namespace {

using Clock = std::chrono::steady_clock;

// CUDA ends a kernel that is left running, and it may never end by itself.
constexpr auto kPatienceWithKernels = std::chrono::seconds(2);
// A driver that is taken apart while it compiles crashes.
constexpr auto kPatienceWithBuilds = std::chrono::seconds(120);

bool is_compiling(const std::vector<Marker>& launches) {
  return std::any_of(launches.begin(), launches.end(),
                     [](const Marker& launch) { return launch.status() == cl::kSubmitted; });
}

bool has_finished(Device& device) try {
  for (const auto& stream : device.streams)
    if (!stream->is_idle()) return false;
  device.reports.drain();
  return true;
} catch (const Failure&) {
  return true;  // There is no call left to return the error from, and its cause is on stderr.
}

}  // namespace

void finish_queued_work() {
  Runtime& state = runtime();
  if (state.is_forked) return;
  // A signal handler may call exit while its own thread holds the lock.
  std::unique_lock lock(state.mutex, std::defer_lock);
  const auto start = Clock::now();
  for (auto built = start;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    bool is_done = lock || lock.try_lock(), is_building = state.running_builds > 0;
    for (size_t i = 0; lock && i < state.devices.size(); ++i) {
      if (!state.devices[i]) continue;
      is_done &= has_finished(*state.devices[i]);
      is_building |= is_compiling(state.devices[i]->first_launches);
    }
    if (is_done && !is_building) return;
    const auto now = Clock::now();
    if (is_building) built = now;
    if (now > built + kPatienceWithKernels || now > start + kPatienceWithBuilds) break;
    if (state.has_abandoned_work) return;
  }
  state.has_abandoned_work = true;
}

void await_compilation(const ThreadState& thread) {
  const auto deadline = Clock::now() + kPatienceWithBuilds;
  while (!runtime().is_forked && is_compiling(thread.first_launches) && Clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void begin_exit() {
  runtime().is_exiting = true;
  finish_queued_work();
}

}  // namespace coclpy
