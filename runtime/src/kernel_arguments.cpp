#include "kernel_arguments.h"

#include <algorithm>
#include <cstring>

namespace coclpy {

constexpr size_t kScratchBudget = 256 * kMiB;

KernelArguments::KernelArguments(const Launch& launch, Stream& stream, LaunchPlan& plan)
    : loan(stream),
      launch_(launch),
      kernel_(launch.function->kernel()),
      module_(*launch.function->module),
      stream_(stream),
      device_(stream.device),
      plan_(plan),
      form_(*plan.variant.form),
      parameters_(launch.parameters) {
  resolve_addresses();
  if (device_.capabilities.has_addresses())
    choose_pointer_passing();
  else
    choose_slabs();
}

// Gives the kernel the device's address for host memory that it reaches through a mirror.
void KernelArguments::borrow_word(size_t offset, bool is_pointer) {
  Address word;
  memcpy(&word, &parameters_[offset], sizeof word);
  if (!is_pointer) {
    const Allocation* allocation = find_allocation(word);
    if (!allocation || allocation->is_on_device()) return;
  }
  word = loan.borrow(word);
  memcpy(&parameters_[offset], &word, sizeof word);
}

void KernelArguments::borrow_parameters() {
  const bool searches_structs = kernel_.follows_pointers && !runtime().host_visible.empty();
  for (const Parameter& parameter : kernel_.parameters) {
    if (!parameter.is_pointer && !searches_structs) continue;
    for (size_t word = 0; word < parameter.size / sizeof(Address); ++word)
      borrow_word(parameter.offset + word * sizeof(Address), parameter.is_pointer);
  }
}

Address KernelArguments::upload_parameters() {
  const Address address =
      stream_.parameters.reserve(stream_, std::max(parameters_.size(), 4 * kKiB));
  enqueue_upload(stream_, {address, 0, device_.heap.find(address)}, parameters_);
  return address;
}

Address KernelArguments::reserve_scratch() {
  if (!plan_.variant.is_batched) return 0;
  require(launch_.shape.blocks() <= UINT32_MAX && plan_.scratch_bytes <= UINT32_MAX,
          cudaErrorLaunchOutOfResources);
  const size_t budget = std::min(kScratchBudget, device_.capabilities.max_allocation / 8);
  batch = std::clamp<size_t>(budget / plan_.scratch_bytes, 1, launch_.shape.blocks());
  return stream_.scratch.reserve(stream_, batch * plan_.scratch_bytes);
}

// Zero for an argument that is not an address.
Address KernelArguments::address_for(const KernelArgument& argument) {
  Address address = 0;
  switch (argument.kind) {
    case ArgumentKind::Pointer:
      memcpy(&address, &parameters_[kernel_.parameters[argument.index].offset], sizeof address);
      return address;
    case ArgumentKind::Variable:
      return loan.borrow(variable_address(device_, module_, argument.index));
    case ArgumentKind::Report: is_reporting = true; return device_.reports.prepare(stream_);
    case ArgumentKind::Parameters: return upload_parameters();
    case ArgumentKind::Heap: return device_.device_heap();
    case ArgumentKind::Locks: return device_.locks();
    case ArgumentKind::Scratch: return reserve_scratch();
    default: return 0;
  }
}

void KernelArguments::resolve_addresses() {
  borrow_parameters();
  addresses_.reserve(form_.arguments.size());
  for (const KernelArgument& argument : form_.arguments)
    addresses_.push_back(address_for(argument));
  if (kernel_.follows_pointers) loan.borrow_everything();
}

// CUDA lets a kernel take any pointer that it does not follow. A driver may not.
void KernelArguments::choose_pointer_passing() {
  if (!passes_pointers() || device_.capabilities.takes_null_pointers) return;
  for (size_t index = 0; index < std::min<size_t>(addresses_.size(), 64); ++index)
    if (!addresses_[index]) plan_.variant.null_arguments |= uint64_t(1) << index;
}

bool KernelArguments::passes_pointers() const {
  return device_.capabilities.has_addresses() && !plan_.variant.has_raw_addresses;
}

// Fewer slabs make a faster kernel, so it gets only those that it can reach.
void KernelArguments::choose_slabs() {
  bool needs_all = kernel_.follows_pointers;
  for (Address address : addresses_) {
    Slab* slab = device_.heap.find(address);
    if (slab && !std::count(slabs_.begin(), slabs_.end(), slab)) slabs_.push_back(slab);
    needs_all |= address && !slab && device_.heap.slabs().size() <= kMaxSlabArguments;
  }
  if (needs_all) {
    slabs_.clear();
    for (const auto& slab : device_.heap.slabs()) slabs_.push_back(slab.get());
  }
  if (slabs_.size() > kMaxSlabArguments)
    fail(cudaErrorLaunchOutOfResources,
         "kernel %s can reach memory in %zu buffers, and without shared virtual memory it can "
         "be given %zu; free some memory",
         kernel_.name.c_str(), slabs_.size(), kMaxSlabArguments);
  // Few sizes, for few builds.
  for (size_t size : {kMaxSlabArguments, size_t(4), size_t(2), size_t(1)})
    if (slabs_.size() <= size) plan_.variant.slabs = size;
}

bool KernelArguments::are_distinct() const {
  std::vector<const Allocation*> seen;
  for (Address address : addresses_) {
    if (!address) continue;
    const Allocation* allocation = find_allocation(address);
    if (!allocation || std::count(seen.begin(), seen.end(), allocation)) return false;
    seen.push_back(allocation);
  }
  return true;
}

bool KernelArguments::set(BuiltKernel& built) {
  for (size_t index = 0; index < form_.arguments.size(); ++index)
    if (!set_argument(built.kernel, index)) return false;
  if (!device_.capabilities.has_addresses())
    set_slab_arguments(built.kernel);
  else if (kernel_.follows_pointers || plan_.variant.has_raw_addresses)
    declare_slabs(built, device_);
  return true;
}

bool KernelArguments::set_argument(cl::Kernel kernel, size_t index) {
  const KernelArgument& argument = form_.arguments[index];
  if (argument.kind == ArgumentKind::Value) {
    const Parameter& parameter = kernel_.parameters[argument.index];
    set_bytes(kernel, index, parameter.size, &parameters_[parameter.offset]);
  } else if (argument.kind == ArgumentKind::Shared) {
    const size_t size = plan_.variant.is_shared_in_scratch ? 0 : launch_.shape.shared_bytes;
    set_bytes(kernel, index, std::max(size, kSmallestSharedArgument), nullptr);
  } else if (argument.kind == ArgumentKind::Launch) {
    launch_argument_ = index;
  } else if (index < 64 && plan_.variant.null_arguments >> index & 1) {
    const cl::Buffer null = nullptr;
    set_bytes(kernel, index, sizeof null, &null);
  } else if (passes_pointers()) {
    return device_.api.SetKernelArgSVMPointer(kernel, index, pointer_to(addresses_[index])) ==
           cl::kSuccess;
  } else {
    set_bytes(kernel, index, sizeof(Address), &addresses_[index]);
  }
  return true;
}

void KernelArguments::set_slab_arguments(cl::Kernel kernel) {
  for (size_t place = 0; place < plan_.variant.slabs; ++place) {
    Slab* slab = place < slabs_.size() ? slabs_[place] : nullptr;
    const cl::Buffer buffer = slab ? slab->buffer() : nullptr;
    // An overrun of an exclusive slab must still land in its buffer, for Oclgrind to report.
    const uint64_t range[] = {slab ? slab->base : 0,
                              slab ? slab->size + (slab->is_exclusive ? kGuardBytes : 0) : 0};
    set_bytes(kernel, form_.arguments.size() + 2 * place, sizeof buffer, &buffer);
    set_bytes(kernel, form_.arguments.size() + 2 * place + 1, sizeof range, range);
  }
}

void KernelArguments::set_bytes(cl::Kernel kernel, size_t index, size_t size, const void* bytes) {
  check(device_.api.SetKernelArg(kernel, index, size, bytes), "take a kernel's argument");
}

void KernelArguments::set_first_block(cl::Kernel kernel, size_t first_block) {
  const auto& [grid, block, shared_bytes] = launch_.shape;
  const struct {
    dim3 grid, block;
    uint32_t first_block, scratch_bytes;
  } description = {grid, block, uint32_t(first_block), uint32_t(plan_.scratch_bytes)};
  if (launch_argument_) set_bytes(kernel, *launch_argument_, sizeof description, &description);
}

}  // namespace coclpy
