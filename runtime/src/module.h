// Loaded bundles, and the kernels and variables that the host names in them.
#pragma once

#include <map>
#include <memory>

#include "bundle.h"

namespace coclpy COCLPY_INTERNAL {

struct Device;

struct Module {
  uint64_t id;
  Bundle bundle;
  std::map<std::string_view, size_t> kernel_numbers, variable_numbers;
  // Not cudaSuccess if the bundle could not be read. Every use of the module then fails.
  cudaError_t error = cudaSuccess;
};

// A kernel as the host knows it.
struct Function {
  std::shared_ptr<Module> module;
  std::string symbol;
  const void* handle;
  uint64_t id;
  const Kernel* definition;  // Null if the bundle lacks it.
  int max_dynamic_shared = -1, carveout = -1;

  // Fails with the reason if the kernel cannot run.
  const Kernel& kernel() const;
  size_t dynamic_shared_limit() const;
};

struct Symbol {
  std::shared_ptr<Module> module;
  size_t variable;
};

std::shared_ptr<Module> add_module(Bundle bundle);
void remove_module(const Module& module);
// A null `handle` makes the function its own handle.
std::shared_ptr<Function> add_function(std::shared_ptr<Module> module, std::string symbol,
                                       const void* handle);
const std::shared_ptr<Function>& find_function(const void* handle);

// Allocates and initialises all the variables of a module at the first use of any.
Address variable_address(Device& device, const Module& module, size_t variable);

}  // namespace coclpy
