#include "memory/loan.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include "runtime.h"

namespace coclpy {
namespace {

// A window reaches this far around an array, so that a pointer just outside it is translated too.
constexpr size_t kMargin = kAlignment / 2;

// A pointer may be an array's end, or lie a little before it, as in code that counts from one.
Allocation* allocation_at_or_beside(Address pointer) {
  if (Allocation* inside = find_allocation(pointer)) return inside;
  if (Allocation* ended = find_allocation(pointer - 1)) return ended;
  return find_allocation(pointer + kMargin);
}

bool has_slab_between(const Device& device, Address first, Address end) {
  const auto& slabs = device.heap.slabs();
  return std::any_of(slabs.begin(), slabs.end(), [&](const auto& slab) {
    return slab->backing != Backing::Pages && first <= slab->base && slab->base < end;
  });
}

void store_changes(char* host, const char* before, const char* after, size_t size) {
  constexpr size_t kStride = 256;
  for (size_t start = 0; start < size; start += kStride) {
    const size_t end = std::min(start + kStride, size);
    if (memcmp(before + start, after + start, end - start) == 0) continue;
    for (size_t i = start; i < end; ++i)
      if (before[i] != after[i]) host[i] = after[i];
  }
}

// Stops at a word that the host has changed too, and tells how many bytes it got through.
size_t swap_changed_words(char* host, const char* before, const char* after, size_t size) {
  size_t done = 0;
  for (uint32_t old, changed; done < size; done += sizeof old) {
    memcpy(&old, before + done, sizeof old);
    memcpy(&changed, after + done, sizeof old);
    if (old != changed && !__atomic_compare_exchange_n(reinterpret_cast<uint32_t*>(host + done), &old,
                                                       changed, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      break;
  }
  return done;
}

}  // namespace

Window window_of(Slab& slab) {
  // An overrun of an exclusive slab must still land in its buffer, for Oclgrind to report.
  return {slab.buffer(), slab.base, slab.size + (slab.is_exclusive ? kGuardBytes : 0)};
}

const Window* window_at(const std::vector<Window>& windows, Address address) {
  for (const Window& window : windows)
    if (address - window.first < window.size) return &window;
  return nullptr;
}

bool Loan::needs_loan(const Allocation* allocation) const {
  return allocation && !allocation->is_on_device() && !is_coherent(*allocation, stream_.device);
}

void Loan::borrow(Address pointer) {
  if (!pointer || (runtime().host_visible.empty() && runtime().devices.size() == 1)) return;
  const Allocation* found = allocation_at_or_beside(pointer);
  if (found && found->is_on_device() && found->device != &stream_.device)
    fail(cudaErrorInvalidValue,
         "memory of device %d was given to device %d, and peer access is "
         "not supported; copy it with cudaMemcpyPeer",
         found->device->ordinal, stream_.device.ordinal);
  // One array may have been registered in several pieces.
  for (auto* piece = found; needs_loan(piece); piece = find_allocation(piece->end())) add(*piece);
  for (auto* piece = found; needs_loan(piece); piece = find_allocation(piece->address - 1))
    add(*piece);
}

void Loan::borrow_everything() {
  if (stream_.device.reaches_host_memory) return;
  for (const auto& [address, allocation] : runtime().host_visible)
    if (needs_loan(allocation)) add(*allocation);
}

bool Loan::lies_in_a_buffer(const Allocation& allocation) const {
  return allocation.is_drivers() && allocation.device == &stream_.device &&
         allocation.slab->space == Space::Device;
}

std::vector<Window> Loan::cover(size_t longest_gap) const {
  std::vector<Window> windows;
  for (const auto& [address, allocation] : borrowed_) {
    if (lies_in_a_buffer(*allocation)) continue;
    const Address first = (address / kMargin - 1) * kMargin;
    const Address last_end = windows.empty() ? 0 : windows.back().first + windows.back().size;
    if (windows.empty() || first > last_end + longest_gap ||
        has_slab_between(stream_.device, last_end - kMargin, address))
      windows.push_back({nullptr, first, 0});
    windows.back().size = allocation->end() + kMargin - windows.back().first;
  }
  return windows;
}

std::vector<Window> Loan::open_windows(size_t most) {
  if (is_empty()) return {};
  Device& device = stream_.device;
  windows_ = cover(0);
  for (size_t gap = kKiB; windows_.size() > most && gap < device.capabilities.max_allocation;
       gap *= 4)
    windows_ = cover(gap);
  for (Window& window : windows_) {
    cl::Status status;
    window.buffer = device.api.CreateBuffer(device.context, cl::kMemoryReadWrite, window.size,
                                            nullptr, &status);
    if (!window.buffer)
      fail(cudaErrorMemoryAllocation, "%s has no room for a copy of %zu MiB of host memory",
           device.capabilities.name.c_str(), window.size / kMiB);
    buffers_.emplace_back(window.buffer, device.api.ReleaseMemObject);
  }
  return windows_;
}

Window Loan::window_for(const Allocation& allocation) const {
  return lies_in_a_buffer(allocation) ? window_of(*allocation.slab)
                                      : *window_at(windows_, allocation.address);
}

void Loan::lend() {
  Device& device = stream_.device;
  stream_.finish_locked();
  for (const auto& [address, allocation] : borrowed_) {
    const std::string& bytes = lent_bytes_.emplace_back(pointer_to(address), allocation->size);
    const Window window = window_for(*allocation);
    device.check_execution(device.api.EnqueueWriteBuffer(stream_.queue(), window.buffer, true,
                                                         address - window.first, bytes.size(),
                                                         bytes.data(), 0, nullptr, nullptr));
  }
}

void Loan::explain_long_wait() {
  const Marker end = stream_.mark();
  const auto start = std::chrono::steady_clock::now();
  while (!end.has_ended()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > std::chrono::seconds(5))
      return notice("a kernel seems to be waiting. On %s it has only a copy of the host's memory, and "
                    "will never see a signal that the host stores there",
                    stream_.device.capabilities.name.c_str());
    std::this_thread::sleep_for(waited / 8);
  }
}

void Loan::reclaim() {
  Device& device = stream_.device;
  auto before = lent_bytes_.begin();
  for (const auto& [address, allocation] : borrowed_) {
    const std::unique_ptr<char[]> after(new char[allocation->size]);
    const Window window = window_for(*allocation);
    device.check_execution(device.api.EnqueueReadBuffer(stream_.queue(), window.buffer, true,
                                                        address - window.first, allocation->size,
                                                        after.get(), 0, nullptr, nullptr));
    const char* lent = before++->data();
    const bool is_shared = has_shared_atomics && allocation->kind == MemoryKind::Managed;
    const size_t words = is_shared ? allocation->size / 4 * 4 : 0;
    if (swap_changed_words(pointer_to(address), lent, after.get(), words) != words)
      fail(device.sticky_error = cudaErrorNotSupported,
           "a host thread and a kernel updated one word of managed memory at once, and on %s "
           "the kernel has only a copy of it",
           device.capabilities.name.c_str());
    store_changes(pointer_to(address + words), lent + words, after.get() + words,
                  allocation->size - words);
  }
  stream_.finish_locked();
}

}  // namespace coclpy
