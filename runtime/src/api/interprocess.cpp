// Handles that give other processes memory, pools and events.
#include <cstring>

#include "memory/sharing.h"
#include "streams/operation.h"
#include "streams/shared_event.h"

using namespace coclpy;

namespace {

template <class Handle, class Contents>
void pack(Handle* handle, const Contents& contents) {
  static_assert(sizeof contents <= sizeof *handle);
  output(handle) = {};
  memcpy(handle, &contents, sizeof contents);
}

template <class Contents, class Handle>
Contents unpack(const Handle& handle) {
  Contents contents;
  memcpy(static_cast<void*>(&contents), &handle, sizeof contents);
  return contents;
}

Allocation& allocation_at(const void* pointer) {
  Allocation* allocation = find_allocation(address_of(pointer));
  require(allocation != nullptr);
  return *allocation;
}

const os::SharedFile& file_of(const MemoryPool* pool) {
  require(pool && pool->file);
  return *pool->file;
}

}  // namespace

// As in CUDA, the handle is of the whole allocation.
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return api([&] {
    require_sharing(current_device().capabilities);
    require(!allocation_at(pointer).pool);
    pack(handle, export_memory(allocation_at(pointer)));
  });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return api([&] {
    require(pointer && flags <= cudaIpcMemLazyEnablePeerAccess);
    Allocation& opened = import_memory(current_device(), unpack<SharedRange>(handle));
    opened.is_variable = opened.is_opened = true;
    *pointer = pointer_to(opened.address);
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return api([&] {
    current_device().synchronise();
    Allocation& opened = allocation_at(pointer);
    require(opened.is_opened && opened.address == address_of(pointer));
    release(opened);
  });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return api([&] {
    const auto& shared = runtime().events.get(event)->shared;
    require(shared != nullptr, cudaErrorInvalidResourceHandle);
    pack(handle, shared->file->name());
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return api([&] {
    Event opened = {&current_device(), cudaEventInterprocess | cudaEventDisableTiming};
    require_sharing(opened.device->capabilities);
    opened.shared = std::make_shared<SharedEvent>(os::SharedFile::open(unpack<os::SharedFile::Name>(handle)));
    runtime().events.add(output(event), std::make_shared<Event>(opened));
  });
}

cudaError_t cudaMemPoolExportToShareableHandle(void* handle, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned flags) {
  return api([&] {
    require(handle && type == cudaMemHandleTypePosixFileDescriptor && !flags);
    const int descriptor = file_of(find_pool(pool).get()).new_descriptor();
    require(descriptor >= 0, cudaErrorOperatingSystem);
    *static_cast<int*>(handle) = descriptor;
  });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* handle,
                                                 cudaMemAllocationHandleType type, unsigned flags) {
  return api([&] {
    require_sharing(current_device().capabilities);
    require(type == cudaMemHandleTypePosixFileDescriptor && !flags);
    MemoryPool imported = {current_device().ordinal};
    imported.file = require_file(os::SharedFile::of_descriptor(int(address_of(handle))));
    runtime().pools.add(output(pool), std::make_shared<MemoryPool>(imported));
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer) {
  return api([&] {
    Allocation& allocation = allocation_at(pointer);
    const uint64_t pool = file_of(allocation.pool.get()).name().identity;
    SharedRange range = export_memory(allocation);
    range.pool = pool;
    pack(data, range);
  });
}

cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t handle, cudaMemPoolPtrExportData* data) {
  return api([&] {
    const MemoryPool& pool = *find_pool(handle);
    const auto range = unpack<SharedRange>(output(data));
    require(pointer && range.pool == file_of(&pool).name().identity);
    *pointer = pointer_to(import_memory(open_device(pool.device), range).address);
  });
}
