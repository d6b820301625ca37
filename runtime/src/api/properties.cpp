#include "api/properties.h"

#include <algorithm>
#include <climits>
#include <cstring>

#include "memory/sharing.h"

namespace coclpy {
namespace {

void describe_identity(cudaDeviceProp& properties, const Capabilities& device, int ordinal) {
  device.name.copy(properties.name, sizeof properties.name - 1);
  const uint64_t identity[] = {hash_bytes(device.platform_name + device.name),
                               device.place_in_platform};
  memcpy(properties.uuid.bytes, identity, sizeof identity);
  properties.major = reported_architecture() / 10;
  properties.minor = reported_architecture() % 10;
  properties.pciBusID = properties.multiGpuBoardGroupID = ordinal;
  properties.integrated = device.shares_host_memory;
}

void describe_execution(cudaDeviceProp& properties, const Capabilities& device) {
  properties.multiProcessorCount = std::max<int>(device.compute_units, 1);
  properties.clockRate = 1000 * (device.clock_megahertz ? device.clock_megahertz : 1000);
  properties.warpSize = kWarpSize;
  properties.singleToDoublePrecisionPerfRatio = device.has_f64 ? 2 : 64;
  properties.maxThreadsPerBlock = kMaxBlockThreads;
  std::copy_n(kMaxBlock, 3, properties.maxThreadsDim);
  std::copy_n(kMaxGrid, 3, properties.maxGridSize);
  properties.maxThreadsPerMultiProcessor = kThreadsPerProcessor;
  properties.maxBlocksPerMultiProcessor = kBlocksPerProcessor;
  properties.regsPerBlock = properties.regsPerMultiprocessor = 65536;
  properties.concurrentKernels = properties.deviceOverlap = properties.cooperativeLaunch = 1;
  properties.asyncEngineCount = 2;
}

void describe_memory(cudaDeviceProp& properties, const Capabilities& device) {
  properties.totalGlobalMem = device.global_bytes;
  properties.totalConstMem = 64 * kKiB;
  properties.memPitch = INT_MAX;
  properties.sharedMemPerBlock = kSharedBytes;
  properties.sharedMemPerBlockOptin = shared_bytes_limit();
  properties.sharedMemPerMultiprocessor = shared_bytes_limit() + kKiB;
  // OpenCL cannot tell these two, and programs divide by them.
  properties.memoryClockRate = 1000 * 1000;
  properties.memoryBusWidth = 128;
  properties.ECCEnabled = device.corrects_errors;
  properties.l2CacheSize = std::clamp<size_t>(device.cache_bytes, 64 * kKiB, 1024 * kMiB);
  properties.globalL1CacheSupported = properties.localL1CacheSupported = 1;
  properties.unifiedAddressing = properties.canMapHostMemory = 1;
  properties.hostRegisterSupported = properties.hostRegisterReadOnlySupported = 1;
  properties.canUseHostPointerForRegisteredMem = 1;
  properties.managedMemory = properties.memoryPoolsSupported = 1;
  properties.ipcEventSupported = can_share_memory(device);
  if (can_share_memory(device)) properties.memoryPoolSupportedHandleTypes = cudaMemHandleTypePosixFileDescriptor;
  // It promises that atomics hold between the host and kernels. On these, nothing can see to that.
  const bool is_shared_unguarded = device.memory == MemoryModel::Usm || device.memory == MemoryModel::FineSvm;
  properties.concurrentManagedAccess = device.is_cpu || !is_shared_unguarded;
}

void describe_textures(cudaDeviceProp& properties) {
  const auto set = [](int* limits, std::initializer_list<int> values) {
    std::copy(values.begin(), values.end(), limits);
  };
  properties.textureAlignment = properties.surfaceAlignment = kAlignment;
  properties.texturePitchAlignment = 32;
  properties.maxTexture1D = 131072;
  properties.maxTexture1DMipmap = 32768;
  set(properties.maxTexture2DMipmap, {32768, 32768});
  properties.maxTexture1DLinear = 1 << 28;
  properties.maxSurface1D = properties.maxTextureCubemap = properties.maxSurfaceCubemap = 32768;
  for (int* limits :
       {properties.maxTexture2D, properties.maxTexture2DGather, properties.maxSurface2D})
    set(limits, {131072, 65536});
  set(properties.maxTexture2DLinear, {131072, 65000, 2097120});
  for (int* limits : {properties.maxTexture3D, properties.maxTexture3DAlt, properties.maxSurface3D})
    set(limits, {16384, 16384, 16384});
  for (int* limits : {properties.maxTexture1DLayered, properties.maxSurface1DLayered,
                      properties.maxTextureCubemapLayered, properties.maxSurfaceCubemapLayered})
    set(limits, {32768, 2046});
  for (int* limits : {properties.maxTexture2DLayered, properties.maxSurface2DLayered})
    set(limits, {32768, 32768, 2048});
}

}  // namespace

int reported_architecture() {
  return runtime().architecture ? runtime().architecture : kDefaultArchitecture;
}

size_t shared_bytes_limit() { return (reported_architecture() < 90 ? 163 : 227) * kKiB; }

cudaDeviceProp properties_of(int ordinal) {
  const Capabilities& device = capabilities_of(ordinal);
  cudaDeviceProp properties = {};
  describe_identity(properties, device, ordinal);
  describe_execution(properties, device);
  describe_memory(properties, device);
  describe_textures(properties);
  return properties;
}

std::optional<int> attribute_of(const cudaDeviceProp& it, cudaDeviceAttr attribute) {
  switch (attribute) {
#define COCLPY_ROW(name, driver_name, number, value) \
  case number: return int(value);
#include "coclpy/attribute_list.h"
#undef COCLPY_ROW
    default: return {};
  }
}

}  // namespace coclpy
