#include "memory/mirror.h"

#include <algorithm>
#include <utility>

#include "opencl/trials.h"
#include "runtime.h"

namespace coclpy {
namespace {

// Smaller ones, such as flags and results, cost less across the bus than a move does.
constexpr size_t kSmallestMirror = 256 * kKiB;
constexpr size_t kChunkBytes = kMiB;
constexpr unsigned kMostDoublings = 10;

size_t chunk_of(const Mirror& mirror, Address address) {
  return (address - mirror.slab.base) / kChunkBytes;
}

}  // namespace

Mirrors::~Mirrors() {
  watch_.reset();
  finish_users();
  if (queue_) device_.api.ReleaseCommandQueue(queue_);
}

bool Mirrors::is_offered_for(const Allocation& allocation) {
  const Capabilities& limits = device_.capabilities;
  if (allocation.kind != MemoryKind::Managed || allocation.size < kSmallestMirror ||
      limits.memory != MemoryModel::CoarseSvm || !limits.is_thread_safe || is_refused_ ||
      is_distrusted("mirrors"))
    return false;
  if (!watch_) watch_.emplace([this](Address address) { on_touch(address); });
  return watch_->is_allowed();
}

void Mirrors::add(Slab& slab) {
  const Lock lock(mutex_);
  mirrors_.emplace(slab.base, Mirror{slab});
}

void Mirrors::remove(const Slab& slab) {
  const Lock lock(mutex_);
  const auto found = mirrors_.find(slab.base);
  if (found == mirrors_.end()) return;
  close(found->second);
  mirrors_.erase(found);
}

Mirror* Mirrors::at(Address address) {
  auto found = mirrors_.upper_bound(address);
  if (found == mirrors_.begin()) return nullptr;
  --found;
  return address - found->first < found->second.slab.size ? &found->second : nullptr;
}

bool Mirrors::open(Mirror& mirror) {
  if (mirror.copy) return true;
  const size_t size = mirror.slab.size;
  Slab* copy = is_refused_ ? nullptr : device_.heap.lend_slab(size);
  if (!copy) return false;
  cl::Status status;
  if (!queue_) queue_ = device_.api.CreateCommandQueue(device_.context, device_.capabilities.id, 0, &status);
  // Drivers commit memory late, and another process may have taken it.
  const char zero = 0;
  if (!device_.api.EnqueueWriteBuffer(queue_, copy->buffer(), true, 0, 1, &zero, 0, nullptr, nullptr)) {
    mirror.alias = watch_->add(mirror.slab.base, size);
    is_refused_ = !mirror.alias;
  }
  if (!mirror.alias) return device_.heap.take_back(*copy), false;
  mirror.copy = copy;
  mirror.held.assign(divide_up(size, kChunkBytes), false);
  return true;
}

void Mirrors::close(Mirror& mirror) {
  if (!mirror.copy) return;
  watch_->remove(mirror.slab.base, mirror.slab.size, std::exchange(mirror.alias, nullptr));
  finish_users();
  device_.heap.take_back(*std::exchange(mirror.copy, nullptr));
  mirror.held.clear();
}

cl::Status Mirrors::finish_users() {
  cl::Status failure = cl::kSuccess;
  for (cl::Queue user : std::exchange(users_, {})) {
    if (const cl::Status status = device_.api.Finish(user)) failure = status;
    device_.api.ReleaseCommandQueue(user);
  }
  return failure;
}

// Moves those of the chunks that are not there yet, and waits.
cl::Status Mirrors::move(Mirror& mirror, size_t first_chunk, size_t end_chunk, bool to_device) {
  const cl::Api& api = device_.api;
  const auto start = mirror.held.begin(), end = start + std::min(end_chunk, mirror.held.size());
  cl::Status failure = cl::kSuccess;
  for (auto run = start + std::min(first_chunk, mirror.held.size());
       (run = std::find(run, end, !to_device)) != end;) {
    const auto run_end = std::find(run, end, to_device);
    const size_t offset = (run - start) * kChunkBytes;
    const size_t size = std::min((run_end - start) * kChunkBytes, mirror.slab.size) - offset;
    if (to_device) watch_->hide(mirror.slab.base + offset, size);
    cl::Status status = to_device ? cl::kSuccess : finish_users();
    const cl::Buffer own = mirror.copy->buffer_object(), pinned = mirror.slab.buffer_object();
    if (pinned)
      status |= api.EnqueueCopyBuffer(queue_, to_device ? pinned : own, to_device ? own : pinned,
                                      offset, offset, size, 0, nullptr, nullptr);
    else if (to_device)
      status |= api.EnqueueWriteBuffer(queue_, own, false, offset, size, mirror.alias + offset, 0,
                                       nullptr, nullptr);
    else
      status |= api.EnqueueReadBuffer(queue_, own, false, offset, size, mirror.alias + offset, 0,
                                      nullptr, nullptr);
    status |= api.Finish(queue_);
    if (status) failure = status;
    const bool is_held = to_device && !status;
    if (!is_held) watch_->show(mirror.slab.base + offset, size);
    std::fill(run, run_end, is_held);
    run = run_end;
  }
  return failure;
}

void Mirrors::on_touch(Address address) {
  const Lock lock(mutex_);
  Mirror* mirror = at(address);
  if (!mirror || !mirror->copy) return;
  const size_t chunk = chunk_of(*mirror, address), offset = chunk * kChunkBytes;
  if (!mirror->held[chunk])
    return watch_->show(mirror->slab.base + offset, std::min(kChunkBytes, mirror->slab.size - offset));
  // No call is there to return the error from, and the program must not go on with old values.
  if (const cl::Status status = move(*mirror, chunk, chunk + 1, false)) {
    notice("managed memory was lost with the work that failed on %s (OpenCL error %d)",
           device_.capabilities.name.c_str(), status);
    abort();
  }
}

// Each eviction doubles its rest, so an array that goes to and fro ends up staying in place.
void Mirrors::evict(Mirror& mirror) {
  mirror.is_used_in_place = true;
  if (std::none_of(mirror.held.begin(), mirror.held.end(), [](bool is_held) { return is_held; }))
    return;
  mirror.rest = 1 << std::min(mirror.evictions++, kMostDoublings);
  device_.check_execution(move(mirror, 0, SIZE_MAX, false));
}

std::vector<Mirror*> Mirrors::choose(const std::vector<Address>& addresses, bool follows_pointers,
                                     size_t room) {
  if (mirrors_.empty()) return {};
  const auto is_stray = [&](Address address) {
    return address && !device_.heap.find(address) && !find_allocation(address) &&
           !device_.reports.is_at(address);
  };
  // A pointer into nothing may be indexed into anything.
  const bool has_stray = std::any_of(addresses.begin(), addresses.end(), is_stray);
  const bool may_mirror = !has_stray && !device_.may_await_host();
  const Lock lock(mutex_);
  std::vector<Mirror*> reached, chosen;
  if (follows_pointers || has_stray)
    for (auto& [base, mirror] : mirrors_) reached.push_back(&mirror);
  for (Address address : addresses)
    if (Mirror* mirror = at(address); mirror && !std::count(reached.begin(), reached.end(), mirror))
      reached.push_back(mirror);
  for (Mirror* mirror : reached) {
    const bool is_resting = mirror->rest && mirror->rest--;
    if (may_mirror && !is_resting && chosen.size() < room && open(*mirror))
      chosen.push_back(mirror);
    else
      evict(*mirror);
  }
  return chosen;
}

void Mirrors::use(const std::vector<Mirror*>& chosen, Stream& stream,
                  const std::function<void()>& enqueue) {
  for (Mirror* mirror : chosen)
    if (std::exchange(mirror->is_used_in_place, false))
      for (const auto& each : device_.streams) each->finish_locked();
  const Lock lock(mutex_);
  for (Mirror* mirror : chosen) device_.check_execution(move(*mirror, 0, SIZE_MAX, true));
  if (!std::count(users_.begin(), users_.end(), stream.handle()))
    device_.api.RetainCommandQueue(users_.emplace_back(stream.handle()));
  enqueue();
}

void Mirrors::use_in_place(const Allocation* allocation, Address first, size_t size) {
  if (mirrors_.empty() || !allocation) return;
  const Lock lock(mutex_);
  Mirror* mirror = at(allocation->address);
  if (!mirror) return;
  mirror->is_used_in_place = true;
  device_.check_execution(
      move(*mirror, chunk_of(*mirror, first), chunk_of(*mirror, first + size - 1) + 1, false));
}

void Mirrors::settle() {
  if (mirrors_.empty()) return;
  const Lock lock(mutex_);
  device_.check_execution(finish_users());
}

void Mirrors::evict_all() {
  const Lock lock(mutex_);
  for (auto& [base, mirror] : mirrors_) evict(mirror), close(mirror);
}

}  // namespace coclpy
