// NVML. Its devices are the runtime's, in the same order.
#include <nvml.h>

#include <cstdio>
#include <cstring>

#include "driver/driver.h"
#include "api/properties.h"
#include "os/system.h"

using namespace coclpy;

namespace {

int& management_users() { return runtime().extension<int>("management"); }

// A handle is the ordinal plus one.
int ordinal_of(nvmlDevice_t device) {
  require(address_of(device) - 1 < size_t(device_count()));
  return int(address_of(device)) - 1;
}

template <class Body>
nvmlReturn_t management_api(Body body) {
  switch (driver_api([&] {
    require(management_users() > 0, cudaErrorInitializationError);
    body();
  })) {
    case CUDA_SUCCESS: return NVML_SUCCESS;
    case CUDA_ERROR_NOT_INITIALIZED: return NVML_ERROR_UNINITIALIZED;
    case CUDA_ERROR_INVALID_VALUE: return NVML_ERROR_INVALID_ARGUMENT;
    case CUDA_ERROR_NOT_SUPPORTED: return NVML_ERROR_NOT_SUPPORTED;
    case CUDA_ERROR_NOT_FOUND: return NVML_ERROR_NOT_FOUND;
    case CUDA_ERROR_OUT_OF_MEMORY: return NVML_ERROR_INSUFFICIENT_SIZE;
    default: return NVML_ERROR_UNKNOWN;
  }
}

void give_text(const std::string& text, char* place, unsigned length) {
  require(text.size() < length, cudaErrorMemoryAllocation);
  strcpy(&output(place), text.c_str());
}

std::string uuid_text(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (int place = 0; place < 16; ++place) {
    if (place == 0 || (place >= 4 && place <= 10 && place % 2 == 0)) text += '-';
    text += hexadecimal(uint8_t(uuid.bytes[place])).substr(14);
  }
  return text;
}

std::string uuid_text(int ordinal) { return uuid_text(properties_of(ordinal).uuid); }

template <class... Arguments>
nvmlReturn_t call_in(void* library, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<nvmlReturn_t (*)(Arguments...)>(
      library ? os::find_symbol(library, name) : nullptr);
  return function ? function(arguments...) : NVML_ERROR_NOT_SUPPORTED;
}

// OpenCL reads no sensors, but NVIDIA's driver comes with its own NVML. Null if there is none.
void* vendor_library(const Capabilities& device) {
  static void* const library = os::open_library_beside(device.driver_function(), "libnvidia-ml.so.1");
  static const bool is_started = call_in(library, "nvmlInit_v2") == NVML_SUCCESS;
  return is_started ? library : nullptr;
}

template <class... Arguments>
nvmlReturn_t ask_vendor(const char* call, nvmlDevice_t device, Arguments... arguments) {
  nvmlReturn_t answer = NVML_ERROR_NOT_SUPPORTED;
  const nvmlReturn_t status = management_api([&] {
    const Capabilities& own = capabilities_of(ordinal_of(device));
    cudaUUID_t uuid;
    if (!own.ptx_level || own.api.GetDeviceInfo(own.id, cl::kDeviceUuid, sizeof uuid, &uuid, nullptr))
      return;
    void* library = vendor_library(own);
    nvmlDevice_t theirs;
    if (call_in(library, "nvmlDeviceGetHandleByUUID", uuid_text(uuid).c_str(), &theirs) == NVML_SUCCESS)
      answer = call_in(library, call, theirs, arguments...);
  });
  return status == NVML_SUCCESS ? answer : status;
}

template <class Test>
nvmlReturn_t find_handle(nvmlDevice_t* device, const char* text, Test matches) {
  return management_api([&] {
    require(device && text);
    int ordinal = 0;
    while (ordinal < device_count() && !matches(ordinal)) ++ordinal;
    require(ordinal < device_count(), cudaErrorSymbolNotFound);
    *device = reinterpret_cast<nvmlDevice_t>(Address(ordinal) + 1);
  });
}

}  // namespace

nvmlReturn_t nvmlInit() {
  const CUresult result = driver_api([] { device_count(), ++management_users(); });
  return result == CUDA_SUCCESS ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED;
}

nvmlReturn_t nvmlInitWithFlags(unsigned) { return nvmlInit(); }

nvmlReturn_t nvmlShutdown() {
  return management_api([] { --management_users(); });
}

const char* nvmlErrorString(nvmlReturn_t result) {
  switch (result) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    default: return "Unknown Error";
  }
}

nvmlReturn_t nvmlSystemGetDriverVersion(char* version, unsigned length) {
  return management_api([&] { give_text(capabilities_of(0).driver_version, version, length); });
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version) {
  return management_api([&] { output(version) = CUDA_VERSION; });
}

nvmlReturn_t nvmlDeviceGetCount(unsigned* count) {
  return management_api([&] { output(count) = device_count(); });
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  return management_api([&] {
    require(index < unsigned(device_count()));
    output(device) = reinterpret_cast<nvmlDevice_t>(Address(index) + 1);
  });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* id, nvmlDevice_t* device) {
  return find_handle(device, id, [&](int ordinal) {
    unsigned domain, bus;
    return sscanf(id, "%x:%x:", &domain, &bus) == 2 && int(bus) == properties_of(ordinal).pciBusID;
  });
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device) {
  return find_handle(device, uuid, [&](int ordinal) { return uuid_text(ordinal) == uuid; });
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  return management_api([&] { output(index) = ordinal_of(device); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned length) {
  return management_api([&] { give_text(capabilities_of(ordinal_of(device)).name, name, length); });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned length) {
  return management_api([&] { give_text(uuid_text(ordinal_of(device)), uuid, length); });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
  return management_api([&] {
    const cudaDeviceProp properties = properties_of(ordinal_of(device));
    output(major) = properties.major;
    output(minor) = properties.minor;
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  return management_api([&] {
    const Device& opened = open_device(ordinal_of(device));
    const size_t total = opened.capabilities.global_bytes, left = opened.heap.available_bytes();
    output(memory) = {total, left, total - left};
  });
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type,
                                       unsigned* megahertz) {
  return management_api([&] {
    const size_t clock = capabilities_of(ordinal_of(device)).clock_megahertz;
    require(clock && type <= NVML_CLOCK_SM, cudaErrorNotSupported);
    output(megahertz) = clock;
  });
}

#define COCLPY_SENSOR(name, parameters, ...) \
  nvmlReturn_t nvmlDevice##name parameters { return ask_vendor("nvmlDevice" #name, __VA_ARGS__); }
COCLPY_NVML_SENSORS(COCLPY_SENSOR)
