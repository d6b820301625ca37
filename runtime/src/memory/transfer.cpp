#include "memory/transfer.h"

#include <algorithm>
#include <cstring>

#include "runtime.h"

namespace coclpy {
namespace {

// Up to this many rows go one at a time, which needs no buffer over shared virtual memory.
constexpr size_t kFewRows = 16;

size_t slab_offset(const Rows& rows) { return rows.slab ? rows.address - rows.slab->base : 0; }

char* stored(const Rows& rows) {
  return rows.slab ? rows.slab->stored(rows.address) : pointer_to(rows.address);
}

bool has_address(const Stream& stream, const Rows& rows) {
  return stream.device.capabilities.has_addresses() && !(rows.slab && rows.slab->is_plain_buffer);
}

cl::Status copy_row(Stream& stream, const Rows& to, const Rows& from, size_t size) {
  const cl::Api& api = stream.device.api;
  if (has_address(stream, to) && has_address(stream, from))
    return api.EnqueueSVMMemcpy(stream.queue(), false, stored(to), stored(from), size, 0, nullptr,
                                nullptr);
  if (!from.slab)
    return api.EnqueueWriteBuffer(stream.queue(), to.slab->buffer(), false, slab_offset(to), size,
                                  pointer_to(from.address), 0, nullptr, nullptr);
  if (!to.slab)
    return api.EnqueueReadBuffer(stream.queue(), from.slab->buffer(), false, slab_offset(from),
                                 size, pointer_to(to.address), 0, nullptr, nullptr);
  return api.EnqueueCopyBuffer(stream.queue(), from.slab->buffer(), to.slab->buffer(),
                               slab_offset(from), slab_offset(to), size, 0, nullptr, nullptr);
}

// One side of a rectangular command.
struct Rectangle {
  cl::Buffer buffer;
  size_t origin[3], pitch;
};

Rectangle rectangle_of(const Rows& rows) {
  const size_t offset = slab_offset(rows);
  return {rows.slab ? rows.slab->buffer() : nullptr,
          {offset % rows.pitch, offset / rows.pitch, 0},
          rows.pitch};
}

cl::Status copy_buffer_rectangle(Stream& stream, const Rectangle& to, const Rectangle& from,
                                 const size_t* region) {
  const cl::Api& api = stream.device.api;
  if (to.buffer != from.buffer)
    return api.EnqueueCopyBufferRect(stream.queue(), from.buffer, to.buffer, from.origin, to.origin,
                                     region, from.pitch, 0, to.pitch, 0, 0, nullptr, nullptr);
  // Within one buffer, OpenCL allows only equal pitches.
  cl::Status status;
  const Rectangle packed = {api.CreateBuffer(stream.device.context, cl::kMemoryReadWrite,
                                             region[0] * region[1], nullptr, &status),
                            {},
                            region[0]};
  if (!packed.buffer) return status;
  status = copy_buffer_rectangle(stream, packed, from, region);
  if (status == cl::kSuccess) status = copy_buffer_rectangle(stream, to, packed, region);
  stream.hold(std::shared_ptr<_cl_mem>(packed.buffer, api.ReleaseMemObject));
  return status;
}

bool copy_rectangle(Stream& stream, Rows to, Rows from, size_t width, size_t height) {
  const cl::Api& api = stream.device.api;
  for (Rows* side : {&to, &from})
    if (side->slab && side->slab->space != Space::Device && !side->slab->buffer())
      side->slab = nullptr;
  if (!to.slab && !from.slab) return false;
  const Rectangle target = rectangle_of(to), source = rectangle_of(from);
  if ((to.slab && !target.buffer) || (from.slab && !source.buffer)) return false;
  const size_t region[] = {width, height, 1};
  if (!from.slab)
    return !api.EnqueueWriteBufferRect(stream.queue(), target.buffer, false, target.origin,
                                       source.origin, region, to.pitch, 0, from.pitch, 0,
                                       pointer_to(from.address), 0, nullptr, nullptr);
  if (!to.slab)
    return !api.EnqueueReadBufferRect(stream.queue(), source.buffer, false, source.origin,
                                      target.origin, region, from.pitch, 0, to.pitch, 0,
                                      pointer_to(to.address), 0, nullptr, nullptr);
  return !copy_buffer_rectangle(stream, target, source, region);
}

void fill_with(Stream& stream, const Rows& to, const void* pattern, size_t pattern_size,
               size_t size) {
  if (size == 0) return;
  const cl::Api& api = stream.device.api;
  stream.device.check_execution(
      has_address(stream, to)
          ? api.EnqueueSVMMemFill(stream.queue(), stored(to), pattern, pattern_size, size,
                                  0, nullptr, nullptr)
          : api.EnqueueFillBuffer(stream.queue(), to.slab->buffer(), pattern, pattern_size,
                                  slab_offset(to), size, 0, nullptr, nullptr));
}

// Drivers fill fastest with a wide pattern, which needs an aligned range.
void fill_row(Stream& stream, Rows to, uint32_t value, size_t element_size, size_t size) {
  constexpr size_t kWidest = 4;
  char pattern[kWidest];
  for (size_t i = 0; i < kWidest; i += element_size) memcpy(pattern + i, &value, element_size);
  const size_t head = std::min(round_up(to.address, kWidest) - to.address, size);
  const size_t body = (size - head) / kWidest * kWidest;
  fill_with(stream, to, pattern, element_size, head);
  to.address += head;
  fill_with(stream, to, pattern, kWidest, body);
  to.address += body;
  fill_with(stream, to, pattern, element_size, size - head - body);
}

}  // namespace

void enqueue_copy(Stream& stream, Rows to, Rows from, size_t width, size_t height) {
  if (width == 0) return;
  if (height > 1 && to.pitch == width && from.pitch == width)
    return enqueue_copy(stream, to, from, width * height);
  if (height > kFewRows && copy_rectangle(stream, to, from, width, height)) return;
  for (size_t row = 0; row < height; ++row)
    stream.device.check_execution(copy_row(stream, to.from_row(row), from.from_row(row), width));
}

void enqueue_fill(Stream& stream, Rows to, uint32_t value, size_t element_size, size_t width,
                  size_t height) {
  if (to.pitch == width) return fill_row(stream, to, value, element_size, width * height);
  size_t filled = 0;
  for (; filled < std::min(height, 2 * kFewRows); ++filled)
    fill_row(stream, to.from_row(filled), value, element_size, width);
  for (; filled < height; filled *= 2)
    enqueue_copy(stream, to.from_row(filled), to, width, std::min(filled, height - filled));
}

void enqueue_upload(Stream& stream, Rows to, std::string_view bytes) {
  const auto copy = std::make_shared<std::string>(bytes);
  enqueue_copy(stream, to, host_bytes(copy->data()), copy->size());
  stream.hold(copy);
}

void initialise_memory(Device& device, Address address, size_t size, std::string_view start) {
  const Allocation& allocation = *find_allocation(address);
  if (!allocation.is_on_device() || !allocation.is_drivers()) {
    memset(pointer_to(address), 0, size);
    start.copy(pointer_to(address), start.size());
    return;
  }
  Stream& stream = device.service();
  enqueue_copy(stream, {address, 0, allocation.slab}, host_bytes(start.data()), start.size());
  enqueue_fill(stream, {address + start.size(), 0, allocation.slab}, 0, 1, size - start.size());
  stream.finish_locked();
}

void read_memory(Device& device, void* to, Address from, size_t size) {
  if (size == 0) return;
  enqueue_copy(device.service(), host_bytes(to), {from, 0, device.heap.find(from)}, size);
  device.service().finish_locked();
}

}  // namespace coclpy
