// Copies and fills: checks where each side lies, and picks the route.
#include <algorithm>
#include <cstring>

#include "coclpy/interop.h"
#include "streams/operation.h"
#include "memory/images.h"
#include "memory/transfer.h"

namespace coclpy {
namespace {

// Up to this size, taking a copy of the host's bytes is quicker than waiting for the device.
constexpr size_t kSmallUpload = 64 * kKiB;

bool is_empty(const cudaExtent& extent) { return !extent.width || !extent.height || !extent.depth; }

size_t span_of(const Region& region, const cudaExtent& extent) {
  return checked_sum(checked_sum(checked_product(region.slice_pitch, extent.depth - 1),
                                 checked_product(region.pitch, extent.height - 1)),
                     extent.width);
}

// One side of a copy, with the memory that it lies in.
struct Side {
  Side(Region place, const cudaExtent& extent) : region(place), span(span_of(place, extent)) {
    require(region.address != 0);
    allocation = find_range(region.address, span);
    if (allocation) return;
    // Between allocations, and so freed or out of range.
    for (const auto& device : runtime().devices)
      require(!device || !device->heap.find(region.address));
  }

  // Null if the host's bytes are the ones to use.
  Device* device(const Stream& stream) const {
    if (!allocation || !allocation->is_drivers()) return nullptr;
    const bool is_shared =
        allocation->device == &stream.device && is_coherent(*allocation, stream.device);
    return allocation->is_on_device() || is_shared ? allocation->device : nullptr;
  }

  Rows slice(const Stream& stream, size_t z) const {
    return {region.address + z * region.slice_pitch, region.pitch,
            device(stream) ? allocation->slab : nullptr};
  }

  bool is_direct(const Stream& stream) const {
    return !device(stream) || device(stream) == &stream.device;
  }

  Region region;
  size_t span;
  Allocation* allocation;
};

void check_pitches(const Region& region, const cudaExtent& extent) {
  require(extent.height <= 1 || region.pitch >= extent.width, cudaErrorInvalidPitchValue);
  require(extent.depth <= 1 || region.slice_pitch >= checked_product(region.pitch, extent.height));
}

void enqueue_slices(Stream& stream, const Side& to, const Side& from, cudaExtent extent) {
  const auto has_no_gaps = [&](const Region& region) {
    return region.pitch >= extent.width && region.slice_pitch == region.pitch * extent.height;
  };
  if (has_no_gaps(to.region) && has_no_gaps(from.region))
    extent = {extent.width, extent.height * extent.depth, 1};
  for (size_t z = 0; z < extent.depth; ++z)
    enqueue_copy(stream, to.slice(stream, z), from.slice(stream, z), extent.width, extent.height);
}

template <class Visit>
void for_each_row(const cudaExtent& extent, Visit visit) {
  for (size_t z = 0; z < extent.depth; ++z)
    for (size_t y = 0; y < extent.height; ++y)
      visit([=](const Side& side) {
        return pointer_to(side.region.address + z * side.region.slice_pitch +
                          y * side.region.pitch);
      });
}

// Does `work` on the host in the stream's order, without waiting for the stream.
template <class Work>
void enqueue_on_host(Stream& stream, Work work) {
  struct Task : HostTask {
    explicit Task(Work work) : work(work) {}
    void run(cudaError_t) override { work(); }
    Work work;
  };
  if (stream.is_idle()) return work();
  stream.enqueue_task(std::make_unique<Task>(work));
}

void copy_on_host(const Side& to, const Side& from, const cudaExtent& extent) {
  for_each_row(extent, [&](auto row) { memmove(row(to), row(from), extent.width); });
}

void fill_on_host(const Side& to, const Fill& fill) {
  for_each_row(fill.extent, [&](auto row) {
    if (fill.element_size == 1) memset(row(to), int(fill.value), fill.extent.width);
    for (size_t x = 0; fill.element_size > 1 && x < fill.extent.width; x += fill.element_size)
      memcpy(row(to) + x, &fill.value, fill.element_size);
  });
}

// The stream has finished, and at most one side is on a device.
void copy_now(Stream& stream, const Side& to, const Side& from, const cudaExtent& extent) {
  Device* device = to.device(stream) ? to.device(stream) : from.device(stream);
  if (!device) return copy_on_host(to, from, extent);
  Stream& used = device == &stream.device ? stream : device->default_stream();
  used.begin_operation();
  enqueue_slices(used, to, from, extent);
  used.finish();
}

void copy_through_host(Stream& stream, const Side& to, const Side& from, const cudaExtent& extent) {
  stream.finish();
  if (!to.device(stream) && !from.device(stream)) return copy_now(stream, to, from, extent);
  const size_t slice = extent.width * extent.height;
  const std::unique_ptr<char[]> bytes(new char[slice * extent.depth]);
  const Side packed({address_of(bytes.get()), extent.width, slice}, extent);
  copy_now(stream, packed, from, extent);
  copy_now(stream, to, packed, extent);
}

Region region_of(cudaArray_t array, cudaPitchedPtr storage, cudaPos position,
                 size_t& element_size) {
  require((array != nullptr) != (storage.ptr != nullptr));
  if (array) {
    const cudaError_t error = coclpyArrayStorage(array, &storage, &element_size);
    require(error == cudaSuccess, error);
    position.x = checked_product(position.x, element_size);
  }
  const size_t slice_pitch = checked_product(storage.pitch, storage.ysize);
  const size_t offset = checked_sum(checked_product(position.z, slice_pitch),
                                    checked_product(position.y, storage.pitch));
  return {checked_sum(address_of(storage.ptr), checked_sum(offset, position.x)), storage.pitch,
          slice_pitch};
}

Copy copy_of(const cudaMemcpy3DParms& parameters) {
  size_t element_size = 1;
  const Region to =
      region_of(parameters.dstArray, parameters.dstPtr, parameters.dstPos, element_size);
  const Region from =
      region_of(parameters.srcArray, parameters.srcPtr, parameters.srcPos, element_size);
  cudaExtent extent = parameters.extent;
  extent.width = checked_product(extent.width, element_size);
  return {to, from, extent, parameters.kind};
}

bool is_plain_device_memory(const Region& region) {
  const Allocation* allocation = find_allocation(region.address);
  return allocation && allocation->is_on_device();
}

// CUDA returns early from a fill or a copy within the device. A program that then uses the memory
// in a non-blocking stream has a race that it wins on NVIDIA's hardware, and should win here.
void run_blocking(const Operation& operation, bool is_within_device) {
  Stream& stream = find_stream(nullptr);
  run(stream, operation);
  const auto& streams = stream.device.streams;
  const auto is_ordered = [](const auto& each) { return each->is_blocking(); };
  if (!is_within_device || runtime().devices.size() > 1 || stream.id != streams.front()->id ||
      !std::all_of(streams.begin(), streams.end(), is_ordered))
    synchronise(stream);
}

void prepare_host_pages(const Side& side) {
  if (side.allocation)
    side.allocation->device->mirrors.use_in_place(side.allocation, side.region.address, side.span);
}

// Keeps what is derived from an allocation true. `bytes` is null if the host cannot tell them.
void note_write(Stream& stream, const Side& target, const char* bytes) {
  Allocation* allocation = find_allocation(target.region.address);
  if (!allocation) return;
  if (allocation->image && allocation->device != &stream.device) allocation->image->is_refused = true;
  if (allocation->image) allocation->image->note_write(stream);
  if (!bytes) allocation->known.reset();
  if (!allocation->known) return;
  char* known = &allocation->known->bytes[target.region.address - allocation->address];
  allocation->known->revision += memcmp(known, bytes, target.span) != 0;
  memcpy(known, bytes, target.span);
}

void transfer(Stream& stream, const Side& target, const Side& source, const cudaExtent& extent,
              bool is_pageable) {
  const bool is_linear = extent.height == 1 && extent.depth == 1;
  const bool may_overlap = target.region.address < source.region.address + source.span &&
                           source.region.address < target.region.address + target.span;
  const bool is_on_host = !target.device(stream) && !source.device(stream);
  if (is_on_host && !is_pageable)
    return enqueue_on_host(stream, [=] { copy_on_host(target, source, extent); });
  if (is_on_host || may_overlap || !target.is_direct(stream) || !source.is_direct(stream))
    return copy_through_host(stream, target, source, extent);
  if (is_pageable && is_linear && target.device(stream) && extent.width <= kSmallUpload)
    return enqueue_upload(stream, target.slice(stream, 0),
                          {pointer_to(source.region.address), extent.width});
  enqueue_slices(stream, target, source, extent);
  if (is_pageable) synchronise(stream);
}

}  // namespace

void perform(OptionalStream stream, const Copy& copy) {
  if (stream)
    submit(find_stream(*stream), copy);
  else
    run_blocking(copy, is_plain_device_memory(copy.to) && is_plain_device_memory(copy.from));
}

void perform(OptionalStream stream, const Fill& fill) {
  if (stream)
    submit(find_stream(*stream), fill);
  else
    run_blocking(fill, is_plain_device_memory(fill.to));
}

Copy::Copy(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind)
    : to(to), from(from), extent(extent) {
  unsigned direction;  // C callers can pass any integer.
  memcpy(&direction, &kind, sizeof direction);
  require(direction <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (is_empty(extent)) return;
  check_pitches(to, extent);
  check_pitches(from, extent);
  const bool is_between = kind == cudaMemcpyDeviceToDevice;
  require(Side(to, extent).allocation || !(is_between || kind == cudaMemcpyHostToDevice));
  require(Side(from, extent).allocation || !(is_between || kind == cudaMemcpyDeviceToHost));
}

Copy::Copy(void* to, const void* from, size_t size, cudaMemcpyKind kind)
    : Copy({address_of(to), size, size}, {address_of(from), size, size}, {size, 1, 1}, kind) {}

Copy::Copy(const cudaMemcpy3DParms& parameters) : Copy(copy_of(parameters)) {}

void Copy::enqueue(Stream& stream) const {
  const ProfiledTransfer timed("copy", stream);
  if (is_empty(extent)) return;
  const Side target(to, extent), source(from, extent);
  // CUDA is done with ordinary host memory by the time that even an asynchronous copy returns.
  const bool is_pageable = !(target.allocation && source.allocation) && !is_host_memory_lasting;
  const bool is_told = is_pageable && extent.height == 1 && extent.depth == 1;
  prepare_host_pages(target), prepare_host_pages(source);
  transfer(stream, target, source, extent, is_pageable);
  note_write(stream, target, is_told ? pointer_to(from.address) : nullptr);
}

Fill::Fill(Region to, cudaExtent extent, uint32_t value, size_t element_size)
    : to(to), extent(extent), value(value), element_size(element_size) {
  require(element_size == 1 || element_size == 2 || element_size == 4);
  if (is_empty(extent)) return;
  require(to.address % element_size == 0 && (extent.height == 1 || to.pitch % element_size == 0));
  require(extent.height == 1 || to.pitch >= extent.width);
  require(Side(to, extent).allocation != nullptr);
}

void Fill::enqueue(Stream& stream) const {
  const ProfiledTransfer timed("fill", stream);
  if (is_empty(extent)) return;
  const Side target(to, extent);
  require(target.allocation != nullptr);
  Device* device = target.device(stream);
  if (!device) return enqueue_on_host(stream, [=, fill = *this] { fill_on_host(target, fill); });
  if (device != &stream.device) stream.finish();
  Stream& used = device == &stream.device ? stream : device->default_stream();
  used.begin_operation();
  for (size_t z = 0; z < extent.depth; ++z)
    enqueue_fill(used, target.slice(used, z), value, element_size, extent.width, extent.height);
  note_write(used, target, nullptr);
  if (&used != &stream) used.finish();
}

}  // namespace coclpy
