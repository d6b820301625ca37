// Turns a launch's parameters into the OpenCL arguments that docs/launch-contract.md lists.
#pragma once

#include "launch/host_atomics.h"
#include "launch/plan.h"
#include "memory/images.h"
#include "memory/mirror.h"

namespace COCLPY_INTERNAL coclpy {

class KernelArguments {
 public:
  // Finds every address, and adds to the plan's variant how they will be passed.
  KernelArguments(const Launch& launch, Stream& stream, LaunchPlan& plan, KernelBuilds& builds);

  bool passes_pointers() const;
  // Whether they would be the same in any stream, as long as no memory comes or goes.
  bool can_be_kept() const;
  // False if the driver turns down a pointer.
  bool set(BuiltKernel& built);
  void set_first_block(cl::Kernel kernel, uint32_t first_block);
  // Runs `enqueue` with the host's memory where the kernel expects it.
  template <class Enqueue>
  void with_memory(Enqueue enqueue) {
    const auto run = [&] {
      loan_.run([&] { mirrors_.empty() ? enqueue() : device_.mirrors.use(mirrors_, stream_, enqueue); });
    };
    host_atomics_.are_at_risk() ? host_atomics_.run(kernel_, stream_, run) : run();
  }

  Reach reach;
  bool is_reporting = false, are_distinct = false;

 private:
  Address upload_parameters();
  Address address_for(const KernelArgument& argument);
  void resolve_addresses();
  bool have_own_allocations() const;
  void choose_images(KernelBuilds& builds);
  void borrow_host_memory();
  void choose_pointer_passing();
  void choose_slabs();
  void choose_displaced_slabs();
  size_t room() const;
  void open_windows();
  bool set_argument(cl::Kernel kernel, size_t index);
  void set_slab_arguments(cl::Kernel kernel);
  void set_image_arguments(cl::Kernel kernel);
  void set_bytes(cl::Kernel kernel, size_t index, size_t size, const void* bytes);

  Loan loan_;
  HostAtomics host_atomics_;
  const Launch& launch_;
  const Kernel& kernel_;
  const Module& module_;
  Stream& stream_;
  Device& device_;
  LaunchPlan& plan_;
  const Form& form_;
  const std::string& parameters_;
  std::vector<Address> addresses_;  // By argument.
  std::vector<Window> windows_;
  std::vector<Mirror*> mirrors_;
  BoundImages images_;
  bool samples_textures_ = false;
  bool passes_buffers_ = false;
  std::optional<size_t> launch_argument_;
};

}  // namespace coclpy
