#include <algorithm>
#include <cstring>

#include "runtime.h"
#include "memory/transfer.h"

namespace coclpy {
namespace {

// A managed variable exists once, on the device that used its module first.
Address shared_managed_address(const Module& module, size_t variable) {
  for (const auto& device : runtime().devices) {
    if (!device) continue;
    const auto loaded = device->variables.find(module.id);
    if (loaded == device->variables.end()) continue;
    const Allocation* allocation = find_allocation(loaded->second[variable]);
    if (allocation && allocation->device == device.get()) return loaded->second[variable];
  }
  return 0;
}

Address allocate_variable(Device& device, const Variable& variable) {
  const size_t alignment = std::max(variable.align, kAlignment);
  Allocation& allocation =
      allocate(device, variable.is_managed ? MemoryKind::Managed : MemoryKind::Internal,
               variable.size + (alignment - kAlignment));
  allocation.is_variable = true;
  return round_up(allocation.address, alignment);
}

std::string relocated_bytes(const Variable& variable, const std::vector<Address>& addresses) {
  std::string bytes = variable.initial;
  for (const Relocation& relocation : variable.relocations) {
    const Address value = addresses[relocation.target] + relocation.addend;
    bytes.resize(std::max(bytes.size(), relocation.offset + sizeof value));
    memcpy(&bytes[relocation.offset], &value, sizeof value);
  }
  return bytes;
}

void release_variables(const Device& device, const std::vector<Address>& addresses) {
  for (Address address : addresses) {
    Allocation* allocation = find_allocation(address);
    if (allocation && allocation->device == &device) release(*allocation);
  }
}

std::vector<Address> load_variables(Device& device, const Module& module) {
  const std::vector<Variable>& variables = module.bundle.variables;
  std::vector<Address> addresses;
  try {
    for (size_t i = 0; i < variables.size(); ++i) {
      const Address shared = variables[i].is_managed ? shared_managed_address(module, i) : 0;
      addresses.push_back(shared ? shared : allocate_variable(device, variables[i]));
    }
    for (size_t i = 0; i < variables.size(); ++i) {
      Allocation& allocation = *find_allocation(addresses[i]);
      if (allocation.device != &device) continue;
      std::string bytes = relocated_bytes(variables[i], addresses);
      initialise_memory(device, addresses[i], variables[i].size, bytes);
      if (variables[i].is_managed || variables[i].align > kAlignment || allocation.size > kMostKnownBytes)
        continue;
      bytes.resize(allocation.size);
      allocation.known = std::make_shared<KnownBytes>(KnownBytes{std::move(bytes)});
    }
  } catch (const Failure&) {
    release_variables(device, addresses);
    throw;
  }
  return addresses;
}

}  // namespace

Address ManagedAddresses::find(const void* symbol) {
  std::lock_guard lock(mutex_);
  const auto found = addresses_.find(symbol);
  return found == addresses_.end() ? 0 : found->second;
}

void ManagedAddresses::add(const void* symbol, Address address) {
  std::lock_guard lock(mutex_);
  addresses_[symbol] = address;
}

void ManagedAddresses::clear() {
  std::lock_guard lock(mutex_);
  addresses_.clear();
}

const Kernel& Function::kernel() const {
  require(module->error == cudaSuccess, module->error);
  if (!definition)
    fail(cudaErrorInvalidDeviceFunction, "kernel %s has no device code", symbol.c_str());
  if (!definition->error.empty())
    fail(cudaErrorNotSupported, "kernel %s cannot run: %s", definition->name.c_str(),
         definition->error.c_str());
  return *definition;
}

size_t Function::dynamic_shared_limit() const {
  if (max_dynamic_shared >= 0) return max_dynamic_shared;
  return kSharedBytes - std::min(kSharedBytes, kernel().static_shared_bytes);
}

std::shared_ptr<Module> add_module(Bundle bundle) {
  auto module = std::make_shared<Module>(Module{runtime().next_id++, std::move(bundle), {}, {}});
  for (size_t i = 0; i < module->bundle.kernels.size(); ++i)
    module->kernel_numbers[module->bundle.kernels[i].symbol] = i;
  for (size_t i = 0; i < module->bundle.variables.size(); ++i)
    module->variable_numbers[module->bundle.variables[i].symbol] = i;
  runtime().modules[module.get()] = module;
  return module;
}

void remove_module(const Module& module) {
  Runtime& state = runtime();
  erase_if(state.symbols, [&](const auto& entry) { return entry.second.module.get() == &module; });
  erase_if(state.functions, [&](const auto& entry) {
    if (entry.second->module.get() != &module) return false;
    for (const auto& device : state.devices)
      if (device) device->builds.erase(entry.second->id);
    return true;
  });
  for (const auto& device : state.devices) {
    if (!device) continue;
    release_variables(*device, device->variables[module.id]);
    device->variables.erase(module.id);
  }
  state.modules.erase(&module);
}

void add_function(const std::shared_ptr<Module>& module, std::string symbol, const void* handle) {
  // Several modules hold a template's instance under one host address, and any of them will do.
  auto& known = runtime().functions[handle];
  if (known && known->definition) return;
  const auto number = module->kernel_numbers.find(symbol);
  const bool is_defined = number != module->kernel_numbers.end();
  known = std::make_shared<Function>(
      Function{module, std::move(symbol), handle, runtime().next_id++,
               is_defined ? &module->bundle.kernels[number->second] : nullptr});
}

const std::shared_ptr<Function>& find_function(const void* handle) {
  const auto found = runtime().functions.find(handle);
  require(found != runtime().functions.end(),
          handle ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
  return found->second;
}

Address variable_address(Device& device, const Module& module, size_t variable) {
  if (device.adoption) return module.adopted_variables.at(variable);
  auto loaded = device.variables.find(module.id);
  if (loaded == device.variables.end())
    loaded = device.variables.emplace(module.id, load_variables(device, module)).first;
  return loaded->second[variable];
}

Address symbol_address(Device& device, const void* handle, const Symbol& symbol) {
  const Address address = variable_address(device, *symbol.module, symbol.variable);
  if (symbol.definition().is_managed) runtime().managed_addresses.add(handle, address);
  return address;
}

Address give_out(Address variable) {
  if (Allocation* allocation = find_allocation(variable)) allocation->known.reset();
  return variable;
}

void load_managed_variables(Device& device) {
  for (const auto& [handle, symbol] : runtime().symbols)
    if (symbol.definition().is_managed) symbol_address(device, handle, symbol);
}

}  // namespace coclpy
