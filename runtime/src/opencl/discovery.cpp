// Finds the OpenCL drivers, orders their devices, and picks those that the program will see.
#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "opencl/capabilities.h"
#include "os/system.h"

// The path of the PoCL that was installed with coclpy, set when the program is linked.
extern "C" const char* coclpy_embedded_driver;

namespace coclpy {
namespace {

using DeviceList = std::vector<Capabilities>;
using ListPlatforms = cl::Status (*)(cl::Uint, cl::Platform*, cl::Uint*);

std::vector<cl::Platform> list_platforms(void* entry) {
  const auto list = reinterpret_cast<ListPlatforms>(entry);
  cl::Uint count = 0;
  if (!list || list(0, nullptr, &count) != cl::kSuccess) return {};
  std::vector<cl::Platform> platforms(count);
  if (list(count, platforms.data(), nullptr) != cl::kSuccess) return {};
  return platforms;
}

cl::Api api_by_name(void* library) {
  cl::Api api;
#define COCLPY_LOAD(place, result, name, ...) \
  api.name = reinterpret_cast<decltype(api.name)>(os::find_symbol(library, "cl" #name));
  COCLPY_OPENCL_CALLS(COCLPY_LOAD)
  COCLPY_SVM_CALLS(COCLPY_LOAD)
#undef COCLPY_LOAD
  return api;
}

// Each object of an installable driver begins with a pointer to the driver's table of calls.
cl::Api api_by_table(cl::Platform platform) {
  void** const table = *reinterpret_cast<void***>(platform);
  cl::Api api;
#define COCLPY_LOAD(place, result, name, ...) \
  api.name = reinterpret_cast<decltype(api.name)>(table[place]);
  COCLPY_OPENCL_CALLS(COCLPY_LOAD)
  char version[1024] = "";
  api.GetPlatformInfo(platform, cl::kPlatformVersion, sizeof version, version, nullptr);
  if (std::string_view(version).substr(0, 9) == "OpenCL 1.") return api;
  COCLPY_SVM_CALLS(COCLPY_LOAD)
#undef COCLPY_LOAD
  return api;
}

void add_platform(DeviceList& devices, const cl::Api& api, cl::Platform platform, bool embedded) {
  const auto identity = [](const Capabilities& device) {
    return std::tie(device.platform_name, device.platform_version, device.name,
                    device.place_in_platform);
  };
  for (Capabilities& device : describe_devices(api, platform)) {
    name_unknown_processor(device);
    auto known = std::find_if(devices.begin(), devices.end(), [&](const Capabilities& other) {
      return identity(other) == identity(device);
    });
    if (known == devices.end()) known = devices.insert(known, std::move(device));
    known->is_embedded |= embedded;
  }
}

void add_loader(DeviceList& devices, void* library) {
  if (!library) return;
  for (cl::Platform platform : list_platforms(os::find_symbol(library, "clGetPlatformIDs")))
    add_platform(devices, api_by_name(library), platform, false);
}

void add_driver(DeviceList& devices, const std::string& path, bool embedded) {
  void* library = path.empty() ? nullptr : os::open_library(path);
  void* entry = library ? os::find_symbol(library, "clGetExtensionFunctionAddress") : nullptr;
  if (!entry) return;
  const auto find_extension = reinterpret_cast<void* (*)(const char*)>(entry);
  for (cl::Platform platform : list_platforms(find_extension("clIcdGetPlatformIDsKHR")))
    add_platform(devices, api_by_table(platform), platform, embedded);
}

std::string embedded_driver() {
  if (const char* path = getenv("COCLPY_EMBEDDED_DRIVER")) return path;
  return coclpy_embedded_driver;
}

// PoCL offers no device if it cannot write to its cache, and runs whatever it finds there.
void give_pocl_a_cache() {
  const std::string caches = os::user_cache_folder();
  if (!setting("POCL_CACHE_DIR").empty()) return;
  if (!caches.empty() && os::make_private_folder(caches + "/pocl")) return;
  const std::string folder = os::private_temporary_folder();
  if (!folder.empty()) os::set_setting("POCL_CACHE_DIR", folder);
}

// Smaller is better.
int device_class(const Capabilities& device) {
  if (device.is_simulator()) return 6;
  if (device.is_refused) return 5;
  if (device.is_gpu) return device.shares_host_memory ? 1 : 0;
  if (device.is_cpu) return device.is_exact ? 3 : 4;
  return 2;
}

DeviceList all_devices(bool only_the_best_matters) {
  DeviceList devices;
  if (void* tool = os::preloaded_opencl()) {
    add_loader(devices, tool);
    return devices;
  }
  give_pocl_a_cache();
  for (const std::string& path : os::installed_drivers()) add_driver(devices, path, false);
  add_loader(devices, os::open_opencl_loader());
  const bool has_gpu = std::any_of(devices.begin(), devices.end(),
                                   [](const auto& device) { return device_class(device) < 2; });
  if (!(has_gpu && only_the_best_matters)) add_driver(devices, embedded_driver(), true);
  return devices;
}

void sort_best_first(DeviceList& devices) {
  const auto rank = [](const Capabilities& device) {
    return std::make_tuple(device_class(device), !device.is_the_makers_own,
                           -int64_t(device.compute_units),
                           std::string_view(device.platform_name),
                           std::string_view(device.platform_version), device.place_in_platform);
  };
  for (auto next = devices.begin(); next != devices.end(); ++next) {
    const auto best = std::min_element(
        next, devices.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    std::swap(*next, *best);
  }
}

bool is_index(std::string_view text, size_t count) {
  return !text.empty() && text.size() < 6 && text.find_first_not_of("0123456789") == text.npos &&
         std::stoul(std::string(text)) < count;
}

bool has_name(const Capabilities& device, const std::string& part) {
  const std::string names =
      device.name + " " + device.platform_name + (device.is_embedded ? " embedded" : "");
  return contains(lower_case(names), lower_case(part));
}

// A program spreads its work over every device it sees, so it sees only ones of a kind.
DeviceList choose(const DeviceList& devices, const std::string& wanted) {
  if (is_index(wanted, devices.size())) return {devices[std::stoul(wanted)]};
  DeviceList chosen;
  // A small number is a mistaken index, and not a part of a name such as "4090".
  if (is_index(wanted, 100)) return chosen;
  for (const Capabilities& device : devices) {
    const bool is_alike = chosen.empty() || (device.platform == chosen[0].platform &&
                                             device_class(device) == device_class(chosen[0]));
    if (is_alike && has_name(device, wanted)) chosen.push_back(device);
  }
  return chosen;
}

// As in CUDA, the list ends at its first entry that names no device.
DeviceList apply_cuda_visibility(const DeviceList& devices) {
  const char* variable = getenv("CUDA_VISIBLE_DEVICES");
  if (!variable || contains(variable, "GPU-") || contains(variable, "MIG-")) return devices;
  DeviceList visible;
  for (std::string_view rest = variable; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    if (!is_index(entry, devices.size())) break;
    visible.push_back(devices[std::stoul(std::string(entry))]);
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
  }
  if (visible.empty())
    fail(cudaErrorNoDevice, "CUDA_VISIBLE_DEVICES='%s' hides every device", variable);
  return visible;
}

}  // namespace

Capabilities describe_adopted(cl::Platform platform, cl::Device id) {
  void* tool = os::preloaded_opencl();
  const cl::Api api = tool ? api_by_name(tool) : api_by_table(platform);
  const DeviceList found = describe_devices(api, platform, id);
  if (found.empty()) fail(cudaErrorNoDevice, "the device is not available, or has no compiler");
  name_unknown_processor(found[0]);
  return found[0];
}

DeviceList ranked_devices(bool only_the_best_matters) {
  DeviceList devices;
  os::start_drivers([&] { devices = all_devices(only_the_best_matters); });
  if (devices.empty())
    fail(cudaErrorNoDevice,
         "no OpenCL device was found. Install your GPU's OpenCL driver, or one for the CPU: "
         "`pip install pocl-binary-distribution` and rebuild, or `apt install pocl-opencl-icd`");
  sort_best_first(devices);
  return devices;
}

DeviceList matching_devices(const DeviceList& devices, const std::string& wanted,
                            const char* origin) {
  const DeviceList chosen = choose(devices, wanted);
  if (!chosen.empty()) return chosen;
  std::string listed;
  for (size_t index = 0; index < devices.size(); ++index)
    listed += "\n  " + std::to_string(index) + ": " + devices[index].name + " (" +
              devices[index].platform_name + ")";
  fail(cudaErrorNoDevice, "%s'%s' matches none of these devices:%s", origin, wanted.c_str(),
       listed.c_str());
}

DeviceList visible_devices() {
  const std::string wanted(os::preloaded_opencl() ? "" : setting("COCLPY_DEVICE"));
  const DeviceList devices = ranked_devices(wanted.empty());
  const DeviceList chosen = matching_devices(devices, wanted, "COCLPY_DEVICE=");
  for (const Capabilities& device : devices)
    if (wanted.empty() && device.is_gpu && device.is_refused && !chosen[0].is_gpu)
      notice("%s is passed over, since %s. COCLPY_INEXACT=allow uses it all the same",
             device.name.c_str(), driver_faults(device).c_str());
  return apply_cuda_visibility(chosen);
}

}  // namespace coclpy
