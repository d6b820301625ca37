#include <cstring>

#include "launch/plan.h"
#include "streams/operation.h"

namespace coclpy {
namespace {

bool is_same(dim3 a, dim3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

}  // namespace

Replay::Surroundings Replay::surroundings_of(Device& device) {
  const Runtime& state = runtime();
  return {device.default_stream().id, device.heap.generation(), state.releases,
          state.host_visible.size()};
}

void Replay::enqueue(const Launch& launch, Stream& stream) const {
  Device& device = stream.device;
  if (is_reporting) device.reports.prepare(stream), device.reports.note_writer(stream);
  if (launch.function->definition->may_wait) stream.admit_host_wait();
  CommandSpan* commands = launch.adopted.commands;
  device.check_execution(device.api.EnqueueNDRangeKernel(
      stream.queue(), kernel, 3, nullptr, global_size.data(), local_size.data(), 0, nullptr,
      commands ? &commands->only : nullptr));
}

bool NodeReplay::run(const Launch& launch, Stream& stream) {
  const Surroundings now = surroundings_of(stream.device);
  if (now != surroundings) *this = {{now}};
  if (!kernel) return ++steady_runs, false;
  enqueue(launch, stream);
  return true;
}

bool LatestLaunch::run(const Launch& launch, Stream& stream, KernelBuilds& builds) {
  if (!kernel || surroundings != surroundings_of(stream.device) || launch.is_cooperative ||
      !is_same(grid, launch.shape.grid) || !is_same(block, launch.shape.block) ||
      shared_bytes != launch.shape.shared_bytes || launch.adopted.shares_addresses)
    return false;
  LaunchHistory& history = builds.history(*form);
  for (size_t index = 0; index < form->arguments.size(); ++index) {
    const auto [kind, place, offset, size] = form->arguments[index];
    const char* bytes = &launch.parameters[offset];
    if (memcmp(&parameters[offset], bytes, size) == 0) continue;
    if (kind == ArgumentKind::Pointer || history.is_constant(index) ||
        stream.device.api.SetKernelArg(kernel, index, size, bytes))
      return false;
    memcpy(&parameters[offset], bytes, size);
  }
  if (!count_repeat(history, launch)) return false;
  enqueue(launch, stream);
  return true;
}

}  // namespace coclpy
