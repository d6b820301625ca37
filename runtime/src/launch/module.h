// Loaded bundles, and the kernels and variables that the host names in them.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "launch/bundle.h"

namespace COCLPY_INTERNAL coclpy {

struct Device;

struct Module {
  uint64_t id;
  Bundle bundle;
  std::map<std::string_view, size_t> kernel_numbers, variable_numbers;
  // Not cudaSuccess if the bundle could not be read. Every use of the module then fails.
  cudaError_t error = cudaSuccess;
  CUctx_st* context = nullptr;  // The one that it goes with, if any.
  std::map<size_t, Address> adopted_variables = {};  // By number: those in adopted buffers.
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

  const Variable& definition() const { return module->bundle.variables[variable]; }
};

// Host code asks for a managed variable's address in every function that uses it, host functions
// of streams included. Those cannot wait for the runtime's lock, so the answers have their own.
class ManagedAddresses {
 public:
  Address find(const void* symbol);  // Zero if it is not known.
  void add(const void* symbol, Address address);
  void clear();

 private:
  std::mutex mutex_;
  std::map<const void*, Address> addresses_;
};

std::shared_ptr<Module> add_module(Bundle bundle);
void remove_module(const Module& module);
void add_function(const std::shared_ptr<Module>& module, std::string symbol, const void* handle);
const std::shared_ptr<Function>& find_function(const void* handle);

// Allocates and initialises all the variables of a module at the first use of any.
Address variable_address(Device& device, const Module& module, size_t variable);
Address symbol_address(Device& device, const void* handle, const Symbol& symbol);
// For an address that the program gets, and may have a kernel write to.
Address give_out(Address variable);
void load_managed_variables(Device& device);

}  // namespace coclpy
