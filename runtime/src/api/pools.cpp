// Stream-ordered allocation.
#include <algorithm>

#include "memory/sharing.h"
#include "streams/operation.h"

namespace coclpy {

GraphAllocation::GraphAllocation(Allocation& allocation) : address(allocation.address) {
  allocation.is_graphs = true;
}

GraphAllocation::~GraphAllocation() {
  Allocation* allocation = owned();
  if (!allocation) return;
  allocation->is_graphs = false;
  if (allocation->is_freed || !has_run) {
    allocation->is_freed = true;
    allocation->device->freed_by_graphs.push_back(allocation);
  }
}

void GraphAllocation::enqueue(Stream&) const {
  require(owned() != nullptr);
  owned()->is_freed = false;
  has_run = true;
}

Allocation* GraphAllocation::owned() const {
  Allocation* allocation = find_allocation(address);
  return allocation && allocation->is_graphs ? allocation : nullptr;
}

void Free::enqueue(Stream& stream) const {
  Allocation& allocation = begin_free(pointer);
  if (allocation.is_graphs) return;
  if (allocation.device != &stream.device) stream.finish();
  allocation.device->pending_frees.push_back({&allocation, stream.id, stream.mark()});
}

}  // namespace coclpy

using namespace coclpy;

namespace {

void open_pools(Device& device) {
  if (device.default_pool) return;
  device.pool = device.default_pool = std::make_shared<MemoryPool>(MemoryPool{device.ordinal});
  runtime().pools[device.pool.get()] = device.pool;
}

// What a stream freed is safe for its later work at once. Taking it back keeps memory flat while
// the host runs ahead of the device.
Allocation* reuse_freed(Device& device, const Stream& stream, size_t size) {
  auto& pending = device.pending_frees;
  const auto match = std::find_if(pending.begin(), pending.end(), [&](const PendingFree& each) {
    return each.stream_id == stream.id && each.allocation->size == size &&
           each.allocation->kind == MemoryKind::Device && !each.allocation->slab->imported;
  });
  if (match == pending.end()) return nullptr;
  Allocation* allocation = match->allocation;
  pending.erase(match);
  allocation->is_freed = false;
  return allocation;
}

void allocate_in_stream(void** pointer, size_t size, std::shared_ptr<MemoryPool> pool,
                        Stream& stream) {
  output(pointer) = nullptr;
  if (size == 0) return;
  Device& device = open_device(pool->device);
  Allocation* allocation = stream.capture ? nullptr : reuse_freed(device, stream, size);
  if (!allocation) allocation = &allocate_or_wait(device, MemoryKind::Device, size);
  if (stream.capture) {
    capture_operation(stream, std::make_shared<GraphAllocation>(*allocation));
  } else {
    pool->used += size;
    pool->most_used = std::max(pool->most_used, pool->used);
    allocation->pool = std::move(pool);
  }
  *pointer = pointer_to(allocation->address);
}

bool is_reuse_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

uint64_t& pool_counter(MemoryPool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return pool.release_threshold;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent: return pool.used;
    case cudaMemPoolAttrReservedMemHigh:
    case cudaMemPoolAttrUsedMemHigh: return pool.most_used;
    default: fail(cudaErrorInvalidValue);
  }
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t handle) {
  return api([&] {
    Stream& stream = find_stream(handle);
    open_pools(stream.device);
    allocate_in_stream(pointer, size, stream.device.pool, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api([&] { allocate_in_stream(pointer, size, find_pool(pool), find_stream(stream)); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    if (pointer) submit(find_stream(stream), Free(pointer));
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int ordinal) {
  return api([&] {
    Device& device = open_device(ordinal);
    open_pools(device);
    runtime().pools.add(output(pool), device.default_pool);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int ordinal) {
  return api([&] {
    Device& device = open_device(ordinal);
    open_pools(device);
    runtime().pools.add(output(pool), device.pool);
  });
}

cudaError_t cudaDeviceSetMemPool(int ordinal, cudaMemPool_t pool) {
  return api([&] {
    Device& device = open_device(ordinal);
    require(find_pool(pool)->device == ordinal);
    open_pools(device);
    device.pool = find_pool(pool);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api([&] {
    if (output(properties).handleTypes > cudaMemHandleTypePosixFileDescriptor || properties->maxSize ||
        properties->location.type != cudaMemLocationTypeDevice)
      fail(cudaErrorNotSupported,
           "a memory pool must be on a device, unbounded, and shared by a file descriptor if at all");
    const Device& device = open_device(properties->location.id);
    MemoryPool made = {device.ordinal};
    if (properties->handleTypes) {
      require_sharing(device.capabilities);
      made.file = require_file(os::SharedFile::create(0));
    }
    runtime().pools.add(output(pool), std::make_shared<MemoryPool>(made));
  });
}

// Only a pool's own device can reach it.
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api([&] {
    const bool is_own = output(location).type == cudaMemLocationTypeDevice &&
                        location->id == find_pool(pool)->device;
    output(flags) = is_own ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* access, size_t count) {
  for (size_t i = 0; access && i < count; ++i) {
    cudaMemAccessFlags flags;
    cudaMemLocation location = access[i].location;
    if (const cudaError_t error = cudaMemPoolGetAccess(&flags, pool, &location)) return error;
    if (flags != access[i].flags) return record_error(cudaErrorInvalidDevice);
  }
  return record_error(access ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t handle) {
  return api([&] {
    const std::shared_ptr<MemoryPool> pool = find_pool(handle);
    Device& device = open_device(pool->device);
    require(pool != device.default_pool);
    if (device.pool == pool) device.pool = device.default_pool;
    runtime().pools.erase(handle);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return api([&] {
    Device& device = open_device(find_pool(pool)->device);
    device.collect_freed();
    device.heap.release_spare_slabs();
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    MemoryPool& pool = *find_pool(handle);
    if (is_reuse_policy(attribute)) {
      pool.reuse_policies[attribute - 1] = output(static_cast<int*>(value));
      return;
    }
    uint64_t& counter = pool_counter(pool, attribute);
    const uint64_t wanted = output(static_cast<uint64_t*>(value));
    require(&counter == &pool.release_threshold || (&counter == &pool.most_used && wanted == 0));
    counter = wanted;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    MemoryPool& pool = *find_pool(handle);
    if (is_reuse_policy(attribute))
      output(static_cast<int*>(value)) = pool.reuse_policies[attribute - 1];
    else
      output(static_cast<uint64_t*>(value)) = pool_counter(pool, attribute);
  });
}
