// Turns a launch's parameters into the OpenCL arguments that docs/launch-contract.md lists.
#pragma once

#include "launch/plan.h"
#include "memory/loan.h"

namespace COCLPY_INTERNAL coclpy {

class KernelArguments {
 public:
  // Finds every address, and adds to the plan's variant how they will be passed.
  KernelArguments(const Launch& launch, Stream& stream, LaunchPlan& plan);

  bool are_distinct() const;
  bool passes_pointers() const;
  // Whether they would be the same in any stream, as long as no memory comes or goes.
  bool can_be_kept() const;
  // False if the driver turns down a pointer.
  bool set(BuiltKernel& built);
  void set_first_block(cl::Kernel kernel, uint32_t first_block);

  Loan loan;
  Reach reach;
  bool is_reporting = false;

 private:
  Address upload_parameters();
  Address address_for(const KernelArgument& argument);
  void resolve_addresses();
  void choose_pointer_passing();
  void choose_slabs();
  void choose_displaced_slabs();
  size_t room() const;
  void open_windows();
  bool set_argument(cl::Kernel kernel, size_t index);
  void set_slab_arguments(cl::Kernel kernel);
  void set_bytes(cl::Kernel kernel, size_t index, size_t size, const void* bytes);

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
  bool passes_buffers_ = false;
  std::optional<size_t> launch_argument_;
};

}  // namespace coclpy
