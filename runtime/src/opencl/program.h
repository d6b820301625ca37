// OpenCL programs, built when they are first needed.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "launch/replay.h"
#include "opencl/capabilities.h"

namespace COCLPY_INTERNAL coclpy {

struct Device;

// A program and its one kernel.
class BuiltKernel : Uncopyable {
 public:
  // `name` is for messages. Without `is_essential`, a failure to build is quiet.
  BuiltKernel(Device& device, const std::string& name, const std::string& entry,
              const std::string& source, const std::string& options, bool is_essential);
  // Another kernel object of the same program, with arguments of its own.
  BuiltKernel(const BuiltKernel& model, const std::string& entry);
  ~BuiltKernel();

  cl::Kernel kernel = nullptr;  // Null if it could not be built.
  size_t max_work_group = 0;
  bool has_run = false;
  uint64_t declared_generation = 0;  // Of the heap, when its slabs were last declared.

 private:
  const cl::Api& api_;
  cl::Program program_ = nullptr;
};

// It is made by the first thread that waits for it.
using Build = std::shared_future<std::unique_ptr<BuiltKernel>>;

// Takes the arguments of `BuiltKernel`.
Build plan_build(Device& device, std::string name, std::string entry, std::string source,
                 std::string options, bool is_essential);
// Lets other threads use the runtime meanwhile.
BuiltKernel& finish_build(Device& device, Build build);

// Tells the driver that the kernel may use any of the device's shared virtual memory.
void declare_slabs(BuiltKernel& built, Device& device);

// Everything besides the device that decides the macros of a build.
struct Variant {
  const Form* form;
  unsigned block[3];  // Zeros for any shape.
  size_t workers;     // Zero for one work-item a thread, in the block's own shape.
  bool is_batched, is_shared_in_scratch;
  size_t declared_shared_bytes;  // Dynamic shared memory as an array, or zero as an argument.
  size_t slabs;
  size_t max_registers;  // Zero for no limit.
  bool is_distinct;
  uint64_t constant_arguments;  // A bit for each.
  // NVIDIA takes null only as a buffer, and never both kinds for one argument of a kernel object.
  uint64_t null_arguments;
  bool has_raw_addresses;
  bool is_cooperative = false, knows_tables = false;
  std::string images = {};  // The definition of COCLPY_IMAGES.

  bool is_specialised() const { return is_distinct || constant_arguments || knows_tables; }
};

// What has stayed the same over all the launches of one form of a kernel.
struct LaunchHistory {
  bool has_begun = false, is_distinct = false;
  uint64_t constant_arguments = 0;
  std::vector<uint32_t> values;
  std::vector<size_t> tables;  // The arguments that are `__constant__` variables, or none.
  uint64_t table_revisions = 0;
  uint64_t launches = 0, threads = 0;  // Since one of the above last changed.
  unsigned specialisations = 0;
  bool is_specialised = false;

  bool is_constant(size_t argument) const { return argument < 64 && constant_arguments >> argument & 1; }
};

// The builds of one kernel on one device.
struct KernelBuilds {
  std::vector<std::pair<Variant, Build>> variants;
  std::vector<dim3> shapes;
  // Lowered when the driver turns down a launch that the device's own limits allow.
  size_t work_group_limit = SIZE_MAX, local_limit = SIZE_MAX;
  bool needs_raw_addresses = false;  // Once the driver has turned down a pointer.
  bool is_promised = false;          // The program has asked how many blocks run together.
  std::optional<bool> samples_textures;
  LaunchHistory histories[3];
  LatestLaunch latest;

  LaunchHistory& history(const Form& form) { return histories[size_t(form.kind)]; }
};

// The on-disk cache of driver binaries. An entry holds its whole key, so a hash cannot mislead.
std::string cache_key(const Capabilities& device, const std::string& source,
                      const std::string& options);
bool load_binary(const std::string& key, std::string& binary);
void store_binary(const std::string& key, const std::string& binary);
bool uses_cache();
bool uses_binary_cache(const Capabilities& device);

}  // namespace coclpy
