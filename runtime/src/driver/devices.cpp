// The driver API's start, errors and devices.
#include <cstdio>

#include "api/properties.h"
#include "driver/driver.h"

using namespace coclpy;

CUresult cuInit(unsigned flags) {
  return driver_api([&] {
    require(flags == 0);
    device_count();
  });
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (!name) return CUDA_ERROR_INVALID_VALUE;
  *name = error == CUDA_SUCCESS ? "CUDA_SUCCESS" : nullptr;
#define COCLPY_ROW(runtime_name, driver_name, code, text) \
  if (error == code) *name = "CUDA_ERROR_" #driver_name;
#include "coclpy/error_list.h"
#undef COCLPY_ROW
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  const CUresult result = cuGetErrorName(error, text);
  if (result == CUDA_SUCCESS) *text = cudaGetErrorString(cudaError_t(error));
  return result;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_api([&] {
    capabilities_of(ordinal);
    output(device) = ordinal;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return driver_api([&] {
    require(name && length > 0);
    snprintf(name, length, "%s", capabilities_of(device).name.c_str());
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return driver_api([&] { output(uuid) = properties_of(device).uuid; });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driver_api([&] {
    output(major) = properties_of(device).major;
    output(minor) = properties_of(device).minor;
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driver_api([&] { output(bytes) = capabilities_of(device).global_bytes; });
}

CUresult cuDeviceGetDevResource(CUdevice device, CUdevResource* resource, CUdevResourceType type) {
  return driver_api([&] {
    require(type == CU_DEV_RESOURCE_TYPE_SM);
    output(resource) = {};
    resource->type = type;
    resource->sm.smCount = properties_of(device).multiProcessorCount;
  });
}

// With no profiler attached these do nothing in CUDA either.
CUresult cuProfilerStart() { return CUDA_SUCCESS; }
CUresult cuProfilerStop() { return CUDA_SUCCESS; }
