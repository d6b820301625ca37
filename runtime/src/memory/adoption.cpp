#include "memory/adoption.h"

#include <algorithm>

#include "runtime.h"

namespace coclpy {
namespace {

// No host memory lies in this range.
constexpr Address kFirstAdopted = Address(1) << 40;

// The lowest that is free, so that neighbours stay close enough to be joined.
Address free_address(size_t size) {
  const auto& taken = runtime().allocations;
  Address start = kFirstAdopted;
  for (auto next = taken.lower_bound(start);
       next != taken.end() && next->first < start + size + 2 * kAlignment; ++next)
    start = round_up(next->first + next->second.size, kAlignment) + 2 * kAlignment;
  return start;
}

// A pointer just past a buffer still belongs to it.
const AdoptedBuffer* buffer_holding(const Adoption& adoption, Address address) {
  auto found = adoption.buffers.upper_bound(address);
  if (found == adoption.buffers.begin()) return nullptr;
  --found;
  return address - found->first <= found->second.slab->size ? &found->second : nullptr;
}

Address end_of(const AdoptedBuffer* adopted) { return adopted->slab->base + adopted->slab->size; }

// Where to cut sorted buffers into at most `count` runs, so that the largest are left alone.
std::vector<size_t> cuts_into(const std::vector<const AdoptedBuffer*>& buffers, size_t count) {
  std::vector<size_t> cuts;
  for (size_t place = 1; place < buffers.size(); ++place) cuts.push_back(place);
  if (buffers.size() > count) {
    const auto span = [&](size_t cut) {
      return end_of(buffers[cut]) - buffers[cut - 1]->slab->base;
    };
    std::sort(cuts.begin(), cuts.end(), [&](size_t a, size_t b) { return span(a) > span(b); });
    cuts.resize(count - 1);
    std::sort(cuts.begin(), cuts.end());
  }
  cuts.push_back(buffers.size());
  return cuts;
}

}  // namespace

Address adopt_buffer(Device& device, cl::Buffer buffer, size_t size, bool is_padded,
                     bool is_read_only, Address address) {
  const bool is_published =
      address && output(find_allocation(address)).device->adoption->published.count(address);
  if (address)
    forget_buffer(address);
  else
    address = free_address(size);
  AdoptedBuffer& adopted = device.adoption->buffers[address];
  adopted = {std::make_unique<Slab>(device, buffer, address, size), is_padded, is_read_only};
  Allocation allocation = {address, size, MemoryKind::Device, &device};
  allocation.slab = adopted.slab.get();
  runtime().allocations.emplace(address, allocation);
  if (is_published) device.adoption->published.insert(address);
  return address;
}

void forget_buffer(Address address) {
  Adoption& adoption = *output(find_allocation(address)).device->adoption;
  ++runtime().releases;
  runtime().allocations.erase(address);
  adoption.buffers.erase(address);
  adoption.published.erase(address);
}

cl::Buffer Reach::buffer_at(Address address) const {
  const auto& buffers = stream_.device.adoption->buffers;
  const auto found = buffers.find(address);
  return found == buffers.end() ? nullptr : found->second.slab->buffer();
}

bool Reach::is_direct(const std::vector<Address>& addresses) const {
  const Adoption* adoption = stream_.device.adoption;
  return adoption && adoption->takes_buffers_as_pointers && !use_.shares_addresses &&
         std::all_of(addresses.begin(), addresses.end(),
                     [&](Address address) { return !address || buffer_at(address); });
}

std::vector<Window> Reach::open_windows(const std::vector<Address>& addresses,
                                        bool follows_pointers, size_t room) {
  const Adoption* adoption = stream_.device.adoption;
  if (!adoption) return {};
  std::vector<Address> named = addresses;
  named.insert(named.end(), use_.reached.begin(), use_.reached.end());
  if (follows_pointers)
    named.insert(named.end(), adoption->published.begin(), adoption->published.end());
  std::sort(named.begin(), named.end());
  std::vector<const AdoptedBuffer*> buffers;
  for (Address address : named) {
    const AdoptedBuffer* adopted = buffer_holding(*adoption, address);
    if (adopted && (buffers.empty() || buffers.back() != adopted)) buffers.push_back(adopted);
  }
  if (buffers.empty()) return {};
  // Buffers may touch in memory, and the kernel could not tell an end from the next one's start.
  const bool needs_padding = use_.takes_addresses && buffers.size() > 1;
  std::vector<Window> windows;
  size_t start = 0;
  for (size_t end : cuts_into(buffers, std::max<size_t>(room, 1))) {
    const AdoptedBuffer& first = *buffers[start];
    if (end - start == 1 && (first.is_padded || !needs_padding))
      windows.push_back(
          {first.slab->buffer(), first.slab->base, first.slab->size + !first.is_padded});
    else
      windows.push_back(join(&buffers[start], &buffers[end - 1]));
    start = end;
  }
  return windows;
}

Window Reach::join(const AdoptedBuffer* const* first, const AdoptedBuffer* const* last) {
  const Device& device = stream_.device;
  const Address base = (*first)->slab->base;
  const size_t size = end_of(*last) - base + kAlignment;
  cl::Status status;
  const cl::Buffer buffer =
      device.api.CreateBuffer(device.context, cl::kMemoryReadWrite, size, nullptr, &status);
  check(status, "make one buffer of the many that a kernel reaches");
  joined_.emplace_back(buffer, device.api.ReleaseMemObject);
  const Window window = {buffer, base, size};
  for (; first <= last; ++first) copied_.push_back({*first, window});
  return window;
}

void Reach::copy_in() const {
  for (const auto& [adopted, joined] : copied_) {
    Slab& own = *adopted->slab;
    check(stream_.device.api.EnqueueCopyBuffer(stream_.queue(), own.buffer(), joined.buffer, 0,
                                               own.base - joined.first, own.size, 0, nullptr,
                                               nullptr),
          "copy a buffer for a kernel");
  }
}

void Reach::copy_back() const {
  for (const auto& [adopted, joined] : copied_) {
    if (adopted->is_read_only) continue;
    Slab& own = *adopted->slab;
    check(stream_.device.api.EnqueueCopyBuffer(stream_.queue(), joined.buffer, own.buffer(),
                                               own.base - joined.first, 0, own.size, 0, nullptr,
                                               nullptr),
          "copy a buffer back from a kernel");
  }
  if (use_.commands && has_copies()) use_.commands->several.push_back(stream_.mark());
}

}  // namespace coclpy
