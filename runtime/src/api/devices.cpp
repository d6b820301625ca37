#include <cstdio>

#include "streams/operation.h"
#include "api/properties.h"

using namespace coclpy;

namespace {

size_t& find_limit(Device& device, cudaLimit limit) {
  require(unsigned(limit) < std::size(device.limits), cudaErrorUnsupportedLimit);
  return device.limits[limit];
}

void set_flags(Device& device, unsigned flags) {
  require(flags <= cudaDeviceMask);
  device.flags = flags | cudaDeviceMapHost;
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api([&] { output(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  return api([&] {
    output(count) = 0;
    *count = device_count();
  });
}

cudaError_t cudaGetDevice(int* device) {
  return api([&] {
    device_count();
    output(device) = this_thread().device;
  });
}

cudaError_t cudaSetDevice(int device) {
  return api([&] { use_primary_context(device); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return api([&] {
    Device& opened = open_device(device);
    if (flags) set_flags(opened, device_flags);
  });
}

// The visible devices are of one kind, and the first is the best.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return api([&] {
    device_count();
    require(wanted != nullptr);
    output(device) = 0;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return api([&] { output(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api([&] {
    const std::optional<int> found = attribute_of(properties_of(device), attribute);
    require(found.has_value());
    output(value) = *found;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return api([&] {
    require(text && length > 0);
    snprintf(text, length, "0000:%02X:00.0", properties_of(device).pciBusID);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return api([&] {
    unsigned bus;
    require(text && (sscanf(text, "%*x:%x:%*x", &bus) == 1));
    capabilities_of(bus);
    output(device) = bus;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api([&] { set_flags(current_device(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api([&] { output(flags) = current_device().flags; });
}

cudaError_t cudaDeviceSynchronize() {
  return api([] {
    Device& device = current_device();
    forbid_capture(device);
    device.synchronise();
  });
}

cudaError_t cudaDeviceReset() {
  return api([] {
    reset_device(this_thread().device);
    this_thread().last_error = cudaSuccess;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api([&] {
    Device& device = current_device();
    // As in CUDA, a buffer's size is fixed once a kernel has used it.
    require(!(limit == cudaLimitPrintfFifoSize && device.reports.is_allocated()));
    require(!(limit == cudaLimitMallocHeapSize && device.device_heap_address));
    require(value <= device.capabilities.global_bytes, cudaErrorMemoryAllocation);
    find_limit(device, limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api([&] { output(value) = find_limit(current_device(), limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return api([&] { current_device().cache_preference = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return api([&] { output(config) = current_device().cache_preference; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return api([&] { require(unsigned(config) <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return api([&] { output(config) = cudaSharedMemBankSizeFourByte; });
}

// No line of any cache persists, so there is none to reset.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return api([] { current_device(); });
}

// Devices have separate contexts, and so no access to each other's memory.
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return api([&] {
    capabilities_of(device);
    capabilities_of(peer);
    output(can) = 0;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr, int device, int peer) {
  return cudaDeviceCanAccessPeer(value, device, peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return api([&] {
    capabilities_of(peer);
    fail(peer == this_thread().device ? cudaErrorInvalidDevice : cudaErrorPeerAccessUnsupported);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api([&] {
    capabilities_of(peer);
    fail(cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}
