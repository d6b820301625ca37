// Reserved addresses, and the memory that a program maps into them.
//
// OpenCL cannot choose an address. One displaced slab spans all that is mapped in a range, and a
// handle holds bytes of its own only while it is mapped nowhere. Memory for other processes is a
// file, which is mapped at the very addresses.
#include <algorithm>
#include <utility>

#include "driver/driver.h"
#include "memory/sharing.h"
#include "memory/transfer.h"
#include "os/system.h"

using namespace coclpy;

namespace {

constexpr size_t kGranularity = 2 * kMiB;

struct Chunk {
  CUmemAllocationProp properties;
  size_t size;
  int references = 1;
  bool is_mapped = false;
  Address saved = 0;
  std::shared_ptr<os::SharedFile> file = {};
};

struct Mapping {
  std::shared_ptr<Chunk> chunk;
  size_t size;
  unsigned long long access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
};

struct Range {
  void* pages;
  size_t size, padded_size;
  Address backed = 0;  // Where its allocation starts.
};

struct AddressSpace {
  Handles<Chunk> chunks;
  std::map<Address, Range> ranges;
  std::map<Address, Mapping> mappings;
};

AddressSpace& address_space() { return runtime().extension<AddressSpace>("address space"); }

void require_granules(size_t size) { require(size && size % kGranularity == 0); }

const std::shared_ptr<Chunk>& find_chunk(CUmemGenericAllocationHandle handle) {
  return address_space().chunks.get(pointer_to(handle), cudaErrorInvalidValue);
}

size_t size_of(const Range& range) { return range.size; }
size_t size_of(const Mapping& mapping) { return mapping.size; }

template <class Item>
auto holding(std::map<Address, Item>& items, Address address, size_t size = 1) {
  auto found = items.upper_bound(address);
  require(found != items.begin());
  --found;
  require(checked_sum(address - found->first, size) <= size_of(found->second));
  return found;
}

// The mappings that make up exactly these addresses.
std::vector<Address> mappings_in(Address start, size_t size) {
  const auto& mappings = address_space().mappings;
  const Address end = checked_sum(start, size);
  std::vector<Address> found;
  for (; start < end && mappings.count(start); start += mappings.at(start).size)
    found.push_back(start);
  require(size && start == end);
  return found;
}

bool overlaps_a_mapping(Address start, size_t size) {
  const auto& mappings = address_space().mappings;
  auto last = mappings.lower_bound(start + size);
  return last != mappings.begin() && (--last, last->first + last->second.size > start);
}

void copy_between(Device& device, Address to, Address from, size_t size) {
  enqueue_copy(device.service(), {to, 0, find_allocation(to)->slab},
               {from, 0, find_allocation(from)->slab}, size);
  device.service().finish_locked();
}

Address enter(Allocation allocation) {
  allocation.is_variable = true;
  return runtime().allocations.emplace(allocation.address, allocation).first->first;
}

void release_at(Address address) {
  if (Allocation* allocation = find_allocation(address)) release(*allocation);
}

// Growing moves what is there, so it leaves room to grow.
void back(Device& device, Address base, Range& range, Address start, Address end) {
  const Allocation* old = find_allocation(range.backed);
  if (!old) {
    Allocation fresh = {start, end - start, MemoryKind::Device, &device};
    require(device.heap.place(fresh), cudaErrorMemoryAllocation);
    range.backed = enter(fresh);
    return;
  }
  if (old->device != &device)
    fail(cudaErrorNotSupported, "one reserved range cannot hold the memory of two devices");
  const Address first = old->address;
  const size_t size = old->size;
  if (first <= start && end <= first + size) return;
  const size_t slack = std::min(size, device.heap.available_bytes() / 8) / kGranularity;
  start = std::min(start, first);
  end = std::max(end, std::min(first + size + slack * kGranularity, base + range.size));
  Allocation grown = {start, end - start, MemoryKind::Device, &device};
  require(device.heap.place(grown), cudaErrorMemoryAllocation);
  enqueue_copy(device.service(), {first, 0, grown.slab}, {first, 0, old->slab}, size);
  device.service().finish_locked();
  release_at(first);
  range.backed = enter(grown);
}

void map_file(Device& device, Range& range, const std::shared_ptr<os::SharedFile>& file, Address start,
              size_t size) {
  require(file->map(start, 0, size), cudaErrorMemoryAllocation);
  Address end = start + size;
  if (Allocation* old = find_allocation(range.backed)) {
    start = std::min(start, old->address);
    end = std::max(end, old->end());
    release(*old);
  }
  enter_shared_pages(device, range.backed = start, end - start, file).is_variable = true;
}

void unmap(Address address) {
  AddressSpace& space = address_space();
  const Mapping mapping = space.mappings.at(address);
  Chunk& chunk = *mapping.chunk;
  const Allocation* allocation = find_allocation(address);  // None after a reset.
  if (chunk.file) {
    os::unshare_pages(address, mapping.size);
  } else if (allocation && chunk.references) {
    Device& device = *allocation->device;
    if (!chunk.saved) chunk.saved = allocate(device, MemoryKind::Internal, chunk.size).address;
    copy_between(device, chunk.saved, address, mapping.size);
  }
  chunk.is_mapped = false;
  if (!chunk.references) space.chunks.erase(&chunk);
  space.mappings.erase(address);
  auto& [base, range] = *holding(space.ranges, address);
  if (!overlaps_a_mapping(base, range.size)) release_at(std::exchange(range.backed, 0));
}

void check_properties(const CUmemAllocationProp* properties) {
  require(output(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
  if (properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE ||
      properties->requestedHandleTypes > CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
    fail(cudaErrorNotSupported, "mapped memory must be a device's, and shared by a file descriptor if at all");
  const Capabilities& device = capabilities_of(properties->location.id);
  if (properties->requestedHandleTypes) require_sharing(device);
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags) {
  return driver_api([&] {
    check_properties(properties);
    output(granularity) = kGranularity;
  });
}

// The wanted address is a hint.
CUresult cuMemAddressReserve(CUdeviceptr* address, size_t size, size_t alignment, CUdeviceptr,
                             unsigned long long flags) {
  return driver_api([&] {
    require_granules(size);
    require(address && !flags && !(alignment & (alignment - 1)));
    alignment = std::max(alignment, kGranularity);
    const size_t padded_size = checked_sum(size, checked_product(alignment, 3));
    void* pages = os::reserve_addresses(padded_size);
    require(pages != nullptr, cudaErrorMemoryAllocation);
    *address = round_up(address_of(pages), alignment) + alignment;
    address_space().ranges[*address] = {pages, size, padded_size};
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size) {
  return driver_api([&] {
    auto& ranges = address_space().ranges;
    require(ranges.count(address) && ranges[address].size == size);
    require(!overlaps_a_mapping(address, size));
    os::release_pages(ranges[address].pages, ranges[address].padded_size);
    ranges.erase(address);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return driver_api([&] {
    require_granules(size);
    check_properties(properties);
    require(handle && !flags);
    const size_t room = open_device(properties->location.id).heap.available_bytes();
    require(size <= room, cudaErrorMemoryAllocation);
    Chunk chunk = {*properties, size};
    if (properties->requestedHandleTypes) chunk.file = require_file(os::SharedFile::create(size));
    address_space().chunks.add(*handle, std::make_shared<Chunk>(chunk));
  });
}

CUresult cuMemExportToShareableHandle(void* descriptor, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  return driver_api([&] {
    const Chunk& chunk = *find_chunk(handle);
    require(chunk.file && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && !flags);
    int& made = output(static_cast<int*>(descriptor));
    require((made = chunk.file->new_descriptor()) >= 0, cudaErrorOperatingSystem);
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* descriptor,
                                        CUmemAllocationHandleType type) {
  return driver_api([&] {
    Chunk chunk = {};
    chunk.properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    chunk.properties.requestedHandleTypes = type;
    chunk.properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, current_device().ordinal};
    require(handle && type);
    check_properties(&chunk.properties);
    chunk.file = require_file(os::SharedFile::of_descriptor(int(address_of(descriptor))));
    require_granules(chunk.size = chunk.file->size());
    address_space().chunks.add(*handle, std::make_shared<Chunk>(chunk));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return driver_api([&] {
    Chunk& chunk = *find_chunk(handle);
    require(chunk.references > 0);
    if (--chunk.references) return;
    release_at(std::exchange(chunk.saved, 0));
    if (!chunk.is_mapped) address_space().chunks.erase(&chunk);
  });
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return driver_api([&] {
    const std::shared_ptr<Chunk> chunk = find_chunk(handle);
    Device& device = open_device(chunk->properties.location.id);
    device.synchronise();
    require_granules(size);
    require(!flags && address % kGranularity == 0 && size <= chunk->size && chunk->references);
    require(offset == 0, cudaErrorNotSupported);
    if (chunk->is_mapped)
      fail(cudaErrorNotSupported, "OpenCL cannot map one allocation at two addresses at once");
    auto& [base, range] = *holding(address_space().ranges, address, size);
    require(!overlaps_a_mapping(address, size));
    const Allocation* neighbours = find_allocation(range.backed);
    if (neighbours && bool(neighbours->slab->imported) != bool(chunk->file))
      fail(cudaErrorNotSupported, "one reserved range cannot hold both shareable and private memory");
    chunk->file ? map_file(device, range, chunk->file, address, size)
                : back(device, base, range, address, address + size);
    if (find_allocation(chunk->saved)) copy_between(device, address, chunk->saved, size);
    if (size == chunk->size) release_at(std::exchange(chunk->saved, 0));
    chunk->is_mapped = true;
    address_space().mappings[address] = {chunk, size};
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size) {
  return driver_api([&] {
    if (const Allocation* allocation = find_allocation(address)) allocation->device->synchronise();
    for (Address mapping : mappings_in(address, size)) unmap(mapping);
  });
}

// Kernels are not held to it: an access that CUDA would fault succeeds.
CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc* access,
                        size_t count) {
  return driver_api([&] {
    require(access && count);
    for (Address start : mappings_in(address, size)) {
      Mapping& mapping = address_space().mappings[start];
      for (size_t i = 0; i < count; ++i) {
        const bool is_owner = access[i].location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
                              access[i].location.id == mapping.chunk->properties.location.id;
        require(is_owner || !access[i].flags, cudaErrorPeerAccessUnsupported);
        if (is_owner) mapping.access = access[i].flags;
      }
    }
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                        CUdeviceptr address) {
  return driver_api([&] {
    const Mapping& mapping = holding(address_space().mappings, address)->second;
    const bool is_owner = output(location).id == mapping.chunk->properties.location.id;
    output(flags) = is_owner ? mapping.access : 0;
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return driver_api([&] { output(properties) = find_chunk(handle)->properties; });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  return driver_api([&] {
    Chunk& chunk = *holding(address_space().mappings, address_of(address))->second.chunk;
    output(handle) = address_of(&chunk);
    ++chunk.references;
  });
}
