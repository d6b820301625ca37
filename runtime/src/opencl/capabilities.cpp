#include "opencl/capabilities.h"

#include <algorithm>
#include <initializer_list>

namespace coclpy {
namespace {

template <class Query, class Object>
std::string query_text(Query query, Object object, cl::Uint what) {
  size_t size = 0;
  if (query(object, what, 0, nullptr, &size) != cl::kSuccess) return "";
  std::string text(size, '\0');
  query(object, what, size, text.data(), nullptr);
  text.resize(text.find_last_not_of(std::string_view(" \0", 2)) + 1);
  return text;
}

// Zero if the driver is too old to know the question.
template <class T>
T query_device(const Capabilities& device, cl::Uint what) {
  T value = 0;
  return device.api.GetDeviceInfo(device.id, what, sizeof value, &value, nullptr) ? 0 : value;
}

std::string_view one_of(const char* variable, std::initializer_list<const char*> choices) {
  const std::string_view value = setting(variable);
  std::string listed;
  for (const char* choice : choices) {
    if (value.empty() || value == choice) return value;
    listed += (listed.empty() ? "" : ", ") + std::string(choice);
  }
  fail(cudaErrorInitializationError, "%s is '%s', and must be one of: %s", variable, value.data(),
       listed.c_str());
}

void read_limits(Capabilities& device) {
  device.compute_units = query_device<cl::Uint>(device, cl::kDeviceComputeUnits);
  device.clock_megahertz = query_device<cl::Uint>(device, cl::kDeviceClockMegahertz);
  device.global_bytes = query_device<cl::Bits>(device, cl::kDeviceGlobalSize);
  device.max_allocation = query_device<cl::Bits>(device, cl::kDeviceMaxAllocation);
  device.cache_bytes = query_device<cl::Bits>(device, cl::kDeviceCacheSize);
  device.local_bytes = query_device<cl::Bits>(device, cl::kDeviceLocalSize);
  device.max_work_group = query_device<size_t>(device, cl::kDeviceMaxWorkGroupSize);
  size_t items[8] = {1, 1, 1};
  device.api.GetDeviceInfo(device.id, cl::kDeviceMaxWorkItemSizes, sizeof items, items, nullptr);
  std::copy_n(items, 3, device.max_work_items);
}

MemoryModel best_memory_model(const Capabilities& device, std::string_view extensions) {
  const auto forced = one_of("COCLPY_MEMORY", {"svm", "coarse", "buffers", "copies"});
  if (forced == "buffers" || forced == "copies") return MemoryModel::Buffers;
  if (forced.empty() && device.prefers_usm &&
      contains(extensions, "cl_intel_unified_shared_memory"))
    return MemoryModel::Usm;
  const auto svm = query_device<cl::Bits>(device, cl::kDeviceSvmCapabilities);
  if (!(svm & cl::kSvmCoarseBuffer) || !device.api.SVMAlloc || device.is_simulator() ||
      query_device<cl::Uint>(device, cl::kDeviceAddressBits) != 64)
    return MemoryModel::Buffers;
  const bool is_fine = (svm & cl::kSvmFineBuffer) && forced != "coarse";
  return is_fine ? MemoryModel::FineSvm : MemoryModel::CoarseSvm;
}

void use_usm_calls(Capabilities& device) {
  cl::Api& api = device.api;
  const auto load = [&](auto& call, const char* name) {
    call = reinterpret_cast<std::decay_t<decltype(call)>>(
        api.GetExtensionFunctionAddressForPlatform(device.platform, name));
    if (!call)
      fail(cudaErrorInitializationError, "the driver lacks %s; set COCLPY_MEMORY=svm", name);
  };
  load(api.HostMemAlloc, "clHostMemAllocINTEL");
  load(api.DeviceMemAlloc, "clDeviceMemAllocINTEL");
  load(api.SharedMemAlloc, "clSharedMemAllocINTEL");
  load(api.MemBlockingFree, "clMemBlockingFreeINTEL");
  load(api.EnqueueSVMMemcpy, "clEnqueueMemcpyINTEL");
  load(api.EnqueueSVMMemFill, "clEnqueueMemFillINTEL");
  load(api.SetKernelArgSVMPointer, "clSetKernelArgMemPointerINTEL");
}

void use_vendor_memory(Capabilities& device) {
  if (device.memory == MemoryModel::Usm) use_usm_calls(device);
  if (device.offers_zero_copy && device.has_addresses() && setting("COCLPY_MEMORY").empty())
    device.api.CreateBufferNV = reinterpret_cast<decltype(device.api.CreateBufferNV)>(
        device.api.GetExtensionFunctionAddressForPlatform(device.platform, "clCreateBufferNV"));
}

// The driver chooses each kernel's width, so even its narrowest must hold a warp.
bool has_wide_sub_groups(const Capabilities& device, std::string_view extensions) {
  const size_t most = query_device<cl::Uint>(device, cl::kDeviceMaxSubGroups);
  return device.is_gpu && most && device.max_work_group / most >= 32 &&
         contains(extensions, "cl_khr_subgroup_shuffle") &&
         contains(extensions, "cl_khr_subgroup_ballot");
}

void read_features(Capabilities& device) {
  const std::string extensions =
      query_text(device.api.GetDeviceInfo, device.id, cl::kDeviceExtensions);
  device.has_f64 = contains(extensions, "cl_khr_fp64");
  device.has_atomics64 = contains(extensions, "cl_khr_int64_base_atomics") &&
                         contains(extensions, "cl_khr_int64_extended_atomics");
  const auto floats = query_device<cl::Bits>(device, cl::kDeviceSingleConfig);
  device.divides_exactly = floats & cl::kExactDivideSqrt;
  device.keeps_subnormals = floats & cl::kSubnormals;
  apply_quirks(device);
  // Such a device stands in for a GPU, so that it sees real work-items race.
  if (!device.tells_its_type) device.is_cpu = device.is_gpu = false;
  if (!device.counts_whole_cores)
    device.compute_units =
        std::max<size_t>(query_device<cl::Uint>(device, cl::kDeviceSlicesIntel) *
                             query_device<cl::Uint>(device, cl::kDeviceCoresPerSliceIntel),
                         1);
  if (!device.runs_groups_together) device.compute_units = 1;
  if (!device.tells_largest_work_group && device.is_gpu)
    device.max_work_group = std::max(device.max_work_group,
                                     query_device<size_t>(device, cl::kDeviceMaxWorkGroupSizeAMD));
  if (device.dialect == Dialect::Plain && has_wide_sub_groups(device, extensions))
    device.dialect = Dialect::KhronosSubGroups;
  if (device.dialect == Dialect::Ptx)
    device.ptx_level = 10 * query_device<cl::Uint>(device, cl::kDeviceMajorNV) +
                       query_device<cl::Uint>(device, cl::kDeviceMinorNV);
  device.declared_local_bytes = device.local_bytes;
  if (device.declares_more_local_memory && device.ptx_level >= 80)
    device.declared_local_bytes = (device.ptx_level >= 90 ? 227 : 163) * kKiB;
  const bool has_own_fences = device.dialect == Dialect::Ptx || device.dialect == Dialect::Amdgcn;
  device.has_scoped_atomics =
      device.is_gpu && !has_own_fences && contains(device.device_version, "OpenCL 3.");
  device.memory = best_memory_model(device, extensions);
  const bool may_have_warps = device.is_gpu && device.dialect != Dialect::Plain;
  device.warps = may_have_warps ? WarpMode::Native : WarpMode::Local;
  if (device.is_cpu && device.runs_lone_work_items) device.warps = WarpMode::Loops;
}

void apply_minimal_limits(Capabilities& device) {
  device.memory = MemoryModel::Buffers;
  device.warps = WarpMode::Local;
  device.dialect = Dialect::Plain;
  device.has_f64 = device.has_atomics64 = false;
  device.declared_local_bytes = device.local_bytes = std::min(device.local_bytes, 32 * kKiB);
  device.max_work_group = std::min<size_t>(device.max_work_group, 256);
}

void apply_settings(Capabilities& device) {
  if (!one_of("COCLPY_LIMITS", {"minimal"}).empty()) apply_minimal_limits(device);
  const auto warps = one_of("COCLPY_WARPS", {"native", "wide", "local", "loops"});
  if (warps == "wide" && device.dialect == Dialect::SubGroups)
    device.dialect = Dialect::KhronosSubGroups, device.sub_group_size = 64;
  if (warps == "native" || warps == "wide") device.warps = WarpMode::Native;
  if (warps == "local") device.warps = WarpMode::Local;
  if (warps == "loops" || !device.runs_work_groups) device.warps = WarpMode::Loops;
  one_of("COCLPY_FP64", {"exact", "float"});
  device.is_refused = one_of("COCLPY_INEXACT", {"allow"}).empty() && !device.is_exact;
}

}  // namespace

std::vector<Capabilities> describe_devices(const cl::Api& api, cl::Platform platform,
                                           cl::Device only) {
  cl::Uint count = 0;
  if (api.GetDeviceIDs(platform, cl::kTypeAll, 0, nullptr, &count) != cl::kSuccess) return {};
  std::vector<cl::Device> ids(count);
  if (api.GetDeviceIDs(platform, cl::kTypeAll, count, ids.data(), nullptr)) return {};
  if (only) ids = {only};

  std::vector<Capabilities> devices;
  for (size_t place = 0; place < ids.size(); ++place) {
    Capabilities device = {};
    device.api = api;
    device.platform = platform;
    device.id = ids[place];
    device.place_in_platform = place;
    if (!query_device<cl::Uint>(device, cl::kDeviceAvailable) ||
        !query_device<cl::Uint>(device, cl::kDeviceCompilerAvailable))
      continue;
    device.name = query_text(api.GetDeviceInfo, device.id, cl::kDeviceName);
    device.device_version = query_text(api.GetDeviceInfo, device.id, cl::kDeviceVersion);
    device.driver_version = query_text(api.GetDeviceInfo, device.id, cl::kDriverVersion);
    device.platform_name = query_text(api.GetPlatformInfo, platform, cl::kPlatformName);
    device.platform_version = query_text(api.GetPlatformInfo, platform, cl::kPlatformVersion);
    const auto type = query_device<cl::Bits>(device, cl::kDeviceType);
    device.is_cpu = type & cl::kTypeCpu;
    device.is_gpu = type & cl::kTypeGpu;
    device.shares_host_memory = query_device<cl::Uint>(device, cl::kDeviceHostUnifiedMemory);
    device.corrects_errors = query_device<cl::Uint>(device, cl::kDeviceErrorCorrection);
    read_limits(device);
    read_features(device);
    apply_settings(device);
    use_vendor_memory(device);
    devices.push_back(std::move(device));
  }
  return devices;
}

bool computes_f64_as_f32(const Capabilities& device) {
  return !device.has_f64 && setting("COCLPY_FP64") == "float";
}

std::string device_options(const Capabilities& device) {
  std::string options = "-w";
  if (device.dialect == Dialect::Ptx)
    options += " -DCOCLPY_NVIDIA -DCOCLPY_PTX_LEVEL=" + std::to_string(device.ptx_level);
  if (device.dialect == Dialect::SubGroups) options += " -DCOCLPY_INTEL";
  if (device.dialect == Dialect::Amdgcn) options += " -DCOCLPY_AMD";
  if (device.dialect == Dialect::KhronosSubGroups) options += " -DCOCLPY_SUB_GROUPS";
  if (device.sub_group_size)
    options += " -DCOCLPY_SUB_GROUP_SIZE=" + std::to_string(device.sub_group_size);
  if (device.has_scoped_atomics || device.dialect == Dialect::KhronosSubGroups) options += " -cl-std=CL3.0";
  if (device.takes_any_size) options += " -cl-intel-greater-than-4GB-buffer-required";
  if (device.is_cpu) options += " -DCOCLPY_CPU";
  if (!device.has_plain_fences) options += " -DCOCLPY_LLVMPIPE";
  if (!device.optimises || (!device.optimises_barriers && device.warps != WarpMode::Loops))
    options += " -cl-opt-disable";
  if (device.checks_accesses) options += " -DCOCLPY_RACE_CHECKED";
  // PoCL's cache is keyed by the options, and not by the setting that stops it recomputing.
  if (!device.recomputes_soundly) options += " -DCOCLPY_VALUES_KEPT";
  if (device.divides_exactly)
    options += " -cl-fp32-correctly-rounded-divide-sqrt -DCOCLPY_EXACT_DIVIDE";
  if (!device.has_f64) options += " -DCOCLPY_SOFT_F64";
  if (computes_f64_as_f32(device)) options += " -DCOCLPY_F64_AS_F32";
  if (!device.has_atomics64) options += " -DCOCLPY_NO_ATOMICS64";
  return options;
}

}  // namespace coclpy
