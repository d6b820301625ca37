// The one description of a device that every decision of the runtime is taken from.
#pragma once

#include <vector>

#include "opencl/quirks.h"

namespace COCLPY_INTERNAL coclpy {

enum class WarpMode { Native, Local, Loops };

// How device memory is allocated and addressed.
enum class MemoryModel {
  Usm,        // Intel's unified shared memory.
  FineSvm,    // Shared virtual memory, with buffers that host and device use at once.
  CoarseSvm,  // Shared virtual memory that serves only as the device's own.
  Buffers,    // Plain buffers, at addresses that we make up.
};

struct Capabilities : Abilities {
  cl::Api api;
  cl::Platform platform;
  cl::Device id;
  size_t place_in_platform;
  std::string name, platform_name, platform_version, device_version, driver_version;
  bool is_embedded, is_cpu, is_gpu, shares_host_memory, corrects_errors;

  size_t compute_units, clock_megahertz;
  size_t ptx_level;  // The compute capability of a device that takes PTX, such as 90.
  size_t sub_group_size;  // What COCLPY_WARPS=wide asks of the driver, or zero.
  size_t global_bytes, max_allocation, cache_bytes, local_bytes;
  size_t declared_local_bytes;  // What a kernel may try, as arrays of its own.
  size_t max_work_group, max_work_items[3];

  MemoryModel memory;
  WarpMode warps;  // What is wanted: native warps must still pass the probe.
  bool has_f64, has_atomics64, divides_exactly, keeps_subnormals;
  bool has_scoped_atomics;  // It takes OpenCL C 3.0, and needs it for fences between blocks.
  bool is_refused;  // It is not exact, and the user has not allowed that.

  // The driver's own clGetDeviceInfo, from the table that each OpenCL object starts with.
  const void* driver_function() const { return (*reinterpret_cast<void***>(platform))[3]; }
  bool is_simulator() const { return checks_accesses; }
  bool has_addresses() const { return memory != MemoryModel::Buffers; }
};

// The usable devices of a platform, with COCLPY_LIMITS, COCLPY_WARPS and COCLPY_MEMORY applied.
std::vector<Capabilities> describe_devices(const cl::Api& api, cl::Platform platform,
                                           cl::Device only = nullptr);
// A device that other OpenCL code found.
Capabilities describe_adopted(cl::Platform platform, cl::Device id);

void name_unknown_processor(const Capabilities& device);

// The OpenCL build options that depend on the device alone.
std::string device_options(const Capabilities& device);

bool computes_f64_as_f32(const Capabilities& device);

// Every device, best first. These three fail where there is none to give.
std::vector<Capabilities> ranked_devices(bool only_the_best_matters);
// The best that an index or a part of a name means, and those of its kind.
std::vector<Capabilities> matching_devices(const std::vector<Capabilities>& devices,
                                           const std::string& wanted, const char* origin);
// The devices that CUDA calls see, in the order of their ordinals.
std::vector<Capabilities> visible_devices();

}  // namespace coclpy
