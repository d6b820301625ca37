#include <cstdlib>
#include <utility>

#include "runtime.h"
#include "opencl/trials.h"
#include "progress.h"

namespace coclpy {
namespace {

// Saves the source where a person can build it again, and gives the path, or nothing.
std::string save_source(const std::string& folder, const std::string& entry,
                        const std::string& source, const std::string& options) {
  const std::string text = "// Built with: " + options + "\n" + source;
  const std::string name = entry.substr(0, std::min<size_t>(entry.find('/'), 100));
  const std::string path =
      folder + "/" + name + "-" + hexadecimal(hash_bytes(text)).substr(8) + ".cl";
  return !folder.empty() && os::make_folder(folder) && os::replace_file(path, text) ? path : "";
}

cl::Status build(const Device& device, cl::Program program, const std::string& options) {
  return device.api.BuildProgram(program, 1, &device.capabilities.id, options.c_str(), nullptr,
                                 nullptr);
}

std::string build_log(const Device& device, cl::Program program) {
  const auto query = device.api.GetProgramBuildInfo;
  size_t size = 0;
  query(program, device.capabilities.id, cl::kProgramBuildLog, 0, nullptr, &size);
  std::string log(size, '\0');
  query(program, device.capabilities.id, cl::kProgramBuildLog, size, log.data(), nullptr);
  return log;
}

cl::Program load_cached(const Device& device, const std::string& key, const std::string& options) {
  std::string binary;
  if (!load_binary(key, binary)) return nullptr;
  const char* bytes = binary.data();
  const size_t size = binary.size();
  cl::Status status;
  const cl::Program program = device.api.CreateProgramWithBinary(
      device.context, 1, &device.capabilities.id, &size, &bytes, nullptr, &status);
  if (!program || build(device, program, options) == cl::kSuccess) return program;
  device.api.ReleaseProgram(program);
  return nullptr;
}

void store_cached(const Device& device, const std::string& key, cl::Program program) {
  size_t size = 0;
  device.api.GetProgramInfo(program, cl::kProgramBinarySizes, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* bytes = binary.data();
  if (size &&
      !device.api.GetProgramInfo(program, cl::kProgramBinaries, sizeof bytes, &bytes, nullptr))
    store_binary(key, binary);
}

cl::Program create_from_source(const Device& device, const std::string& source) {
  const char* text = source.c_str();
  cl::Status status;
  const cl::Program program =
      device.api.CreateProgramWithSource(device.context, 1, &text, nullptr, &status);
  check(status, "create a program");
  return program;
}

}  // namespace

std::string cache_key(const Capabilities& device, const std::string& source,
                      const std::string& options) {
  return device.platform_name + "\n" + device.platform_version + "\n" + device.name + "\n" +
         device.driver_version + "\n" + os::library_stamp(device.driver_function()) + "\n" +
         driver_build_settings() + options + "\n" + source;
}

BuiltKernel::BuiltKernel(Device& device, const std::string& name, const std::string& entry,
                         const std::string& source, const std::string& variant_options,
                         bool is_essential)
    : api_(device.api) {
  const Capabilities& capabilities = device.capabilities;
  const std::string options = device_options(capabilities) + variant_options;
  if (const std::string folder(setting("COCLPY_DUMP_CL")); !folder.empty())
    if (save_source(folder, entry, source, options).empty())
      notice("cannot write to COCLPY_DUMP_CL, %s", folder.c_str());

  const std::string key =
      uses_binary_cache(capabilities) ? cache_key(capabilities, source, options) : "";
  if (!key.empty()) program_ = load_cached(device, key, options);
  cl::Status status = cl::kSuccess;
  if (!program_) {
    program_ = create_from_source(device, source);
    status = build(device, program_, options);
    if (status == cl::kSuccess && !key.empty()) store_cached(device, key, program_);
  }
  if (status == cl::kSuccess) kernel = api_.CreateKernel(program_, entry.c_str(), &status);
  if (kernel) {
    max_work_group = capabilities.max_work_group;
    if (capabilities.tells_kernel_limits)
      api_.GetKernelWorkGroupInfo(kernel, capabilities.id, cl::kKernelWorkGroupSize,
                                  sizeof max_work_group, &max_work_group, nullptr);
  } else if (is_essential) {
    const std::string path = save_source(os::private_temporary_folder(), entry, source, options);
    notice("the driver of %s could not build kernel %s (error %d). The source %s%s. Its log:\n%s",
           capabilities.name.c_str(), name.c_str(), status,
           path.empty() ? "could not be saved" : "is kept in ", path.c_str(),
           build_log(device, program_).c_str());
  }
}

BuiltKernel::BuiltKernel(const BuiltKernel& model, const std::string& entry) : api_(model.api_) {
  cl::Status status;
  kernel = api_.CreateKernel(model.program_, entry.c_str(), &status);
}

BuiltKernel::~BuiltKernel() {
  if (kernel) api_.ReleaseKernel(kernel);
  if (program_) api_.ReleaseProgram(program_);
}

Build plan_build(Device& device, std::string name, std::string entry, std::string source,
                 std::string options, bool is_essential) {
  if (runtime().is_exiting)
    fail(cudaErrorCudartUnloading, "kernel %s cannot be built as the program exits", name.c_str());
  source = with_workarounds(device, std::move(source));
  if (!device.capabilities.stays_out_of_the_process) runtime().kernel_faults.watch(entry, name);
  return std::async(std::launch::deferred, [=, &device]() mutable {
    const DefaultFloatMode mode;
    const Progress progress("the driver is building " + name);
    const uint64_t start = Profile::now();
    auto built = std::make_unique<BuiltKernel>(device, name, entry, std::exchange(source, {}),
                                               options, is_essential);
    runtime().profile.add_build(name, start);
    // The build may have loaded a compiler, whose destructors would otherwise come first.
    if (device.capabilities.stays_out_of_the_process) atexit(begin_exit);
    return built;
  });
}

BuiltKernel& finish_build(Device& device, Build build) {
  ++runtime().running_builds;
  device.without_lock([&] {
    build.wait();
    --runtime().running_builds;
  });
  return *build.get();
}

void declare_slabs(BuiltKernel& built, Device& device) {
  if (built.declared_generation == device.heap.generation()) return;
  const auto declare = [&](cl::Uint what, size_t size, const void* value) {
    check(device.api.SetKernelExecInfo(built.kernel, what, size, value),
          "declare a kernel's memory");
  };
  if (device.capabilities.memory == MemoryModel::Usm) {
    const cl::Uint yes = 1;
    for (cl::Uint kind : {cl::kKernelIndirectHostAccess, cl::kKernelIndirectDeviceAccess,
                          cl::kKernelIndirectSharedAccess})
      declare(kind, sizeof yes, &yes);
  } else {
    std::vector<Address> bases;
    for (const auto& slab : device.heap.slabs())
      if (slab->backing == Backing::Driver && !slab->is_plain_buffer)
        bases.push_back(slab->storage);
    // OpenCL takes no empty list, so an earlier one must be replaced by a live allocation.
    if (bases.empty()) bases.push_back(device.locks());
    declare(cl::kKernelSvmPointers, bases.size() * sizeof(Address), bases.data());
  }
  built.declared_generation = device.heap.generation();
}

}  // namespace coclpy
