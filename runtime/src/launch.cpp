// Launches a kernel: finds its build, passes the contract's arguments, and enqueues it.
#include <algorithm>
#include <cstring>
#include <utility>

#include "launch_plan.h"
#include "transfer.h"

namespace coclpy {
namespace {

constexpr size_t kScratchBudget = 256 * kMiB;
// A driver may keep up to this much local memory for itself, or lose it to alignment.
constexpr size_t kLocalSlack = kKiB;

void check_shape(const Function& function, const LaunchShape& shape) {
  const Kernel& kernel = function.kernel();
  const unsigned block[] = {shape.block.x, shape.block.y, shape.block.z};
  const unsigned grid[] = {shape.grid.x, shape.grid.y, shape.grid.z};
  for (int axis = 0; axis < 3; ++axis)
    require(block[axis] && block[axis] <= kMaxBlock[axis] && grid[axis] &&
            grid[axis] <= kMaxGrid[axis]);
  require(shape.threads() <= std::min(kernel.max_threads, kMaxBlockThreads));
  require(shape.shared_bytes <= function.dynamic_shared_limit());
}

bool is_same(const Variant& a, const Variant& b) {
  return a.form == b.form && std::equal(a.block, a.block + 3, b.block) && a.workers == b.workers &&
         a.is_batched == b.is_batched && a.is_shared_in_scratch == b.is_shared_in_scratch &&
         a.slabs == b.slabs && a.is_distinct == b.is_distinct &&
         a.constant_arguments == b.constant_arguments && a.null_arguments == b.null_arguments &&
         a.has_raw_addresses == b.has_raw_addresses;
}

void note_soft_doubles(const Capabilities& device) {
  if (device.has_f64 || std::exchange(runtime().has_noted_soft_f64, true)) return;
  if (computes_f64_as_f32(device))
    notice("doubles are computed with the precision of floats, as COCLPY_FP64=float asks");
  else
    notice(
        "%s has no fp64, so doubles are computed in software: exact, but slow. "
        "COCLPY_FP64=float trades precision for speed",
        device.name.c_str());
}

// One try at a launch, with one plan.
class Attempt {
 public:
  Attempt(const Launch& launch, Stream& stream, KernelBuilds& builds)
      : launch_(launch),
        kernel_(launch.function->kernel()),
        module_(*launch.function->module),
        stream_(stream),
        device_(stream.device),
        builds_(builds),
        plan_(plan_launch(device_, kernel_, module_.bundle, launch.shape, builds)),
        form_(*plan_.variant.form),
        parameters_(launch.parameters),
        loan_(stream) {}

  // False if the driver turned the plan down, and the next will ask for less.
  bool run() {
    resolve_addresses();
    if (device_.capabilities.has_addresses())
      choose_pointer_passing();
    else
      choose_slabs();
    specialise(plan_.variant, builds_, launch_, are_arguments_distinct());
    BuiltKernel& built = build();
    if (!built.kernel && plan_.variant.is_specialised()) {
      stop_specialising(builds_.history(form_));
      return false;
    }
    if (!built.kernel) return give_up_local_memory(cudaErrorNoKernelImageForDevice);
    if (built.max_work_group < plan_.group_size()) return shrink_groups(built.max_work_group);
    set_arguments(built);
    cl::Status status;
    loan_.run([&] { status = enqueue(built.kernel); });
    if (status == cl::kSuccess) return true;
    if (status == cl::kInvalidKernelArguments && passes_pointers()) {
      builds_.needs_raw_addresses = true;
      return false;
    }
    if (is_near_local_limit()) return give_up_local_memory(cudaErrorLaunchOutOfResources);
    if ((status == cl::kOutOfResources || status == cl::kInvalidWorkGroupSize) &&
        plan_.group_size() > kWarpSize)
      return shrink_groups(round_up(plan_.group_size() / 2, kWarpSize));
    fail(cudaErrorLaunchOutOfResources, "the OpenCL driver could not launch kernel %s (error %d)",
         kernel_.name.c_str(), status);
  }

 private:
  bool is_near_local_limit() const {
    return !plan_.variant.is_shared_in_scratch &&
           plan_.local_bytes + kLocalSlack > device_.capabilities.local_bytes;
  }

  bool give_up_local_memory(cudaError_t otherwise) {
    require(is_near_local_limit() && plan_.local_bytes, otherwise);
    builds_.local_limit = plan_.local_bytes - 1;
    return false;
  }

  void reject_foreign_pointers() const {
    for (Address address : addresses_)
      if (address && !device_.heap.find(address))
        fail(cudaErrorIllegalAddress, "kernel %s was given %p, which is not device memory",
             kernel_.name.c_str(), static_cast<void*>(pointer_to(address)));
  }

  bool shrink_groups(size_t limit) {
    require(limit > 0, cudaErrorLaunchOutOfResources);
    builds_.work_group_limit = limit;
    return false;
  }

  // Gives the kernel the device's address for host memory that it reaches through a mirror.
  void borrow_word(size_t offset, bool is_pointer) {
    Address word;
    memcpy(&word, &parameters_[offset], sizeof word);
    if (!is_pointer) {
      const Allocation* allocation = find_allocation(word);
      if (!allocation || allocation->is_on_device()) return;
    }
    word = loan_.borrow(word);
    memcpy(&parameters_[offset], &word, sizeof word);
  }

  void borrow_parameters() {
    const bool searches_structs = kernel_.follows_pointers && !runtime().host_visible.empty();
    for (const Parameter& parameter : kernel_.parameters) {
      if (!parameter.is_pointer && !searches_structs) continue;
      for (size_t word = 0; word < parameter.size / sizeof(Address); ++word)
        borrow_word(parameter.offset + word * sizeof(Address), parameter.is_pointer);
    }
  }

  Address upload_parameters() {
    const Address address =
        stream_.parameters.reserve(stream_, std::max(parameters_.size(), 4 * kKiB));
    enqueue_upload(stream_, {address, 0, device_.heap.find(address)}, parameters_);
    return address;
  }

  Address reserve_scratch() {
    if (!plan_.variant.is_batched) return 0;
    require(launch_.shape.blocks() <= UINT32_MAX && plan_.scratch_bytes <= UINT32_MAX,
            cudaErrorLaunchOutOfResources);
    const size_t budget = std::min(kScratchBudget, device_.capabilities.max_allocation / 8);
    batch_ = std::clamp<size_t>(budget / plan_.scratch_bytes, 1, launch_.shape.blocks());
    return stream_.scratch.reserve(stream_, batch_ * plan_.scratch_bytes);
  }

  // Zero for an argument that is not an address.
  Address address_for(const KernelArgument& argument) {
    Address address = 0;
    switch (argument.kind) {
      case ArgumentKind::Pointer:
        memcpy(&address, &parameters_[kernel_.parameters[argument.index].offset], sizeof address);
        return address;
      case ArgumentKind::Variable:
        return loan_.borrow(variable_address(device_, module_, argument.index));
      case ArgumentKind::Report: is_reporting_ = true; return device_.reports.prepare(stream_);
      case ArgumentKind::Parameters: return upload_parameters();
      case ArgumentKind::Heap: return device_.device_heap();
      case ArgumentKind::Locks: return device_.locks();
      case ArgumentKind::Scratch: return reserve_scratch();
      default: return 0;
    }
  }

  void resolve_addresses() {
    borrow_parameters();
    addresses_.reserve(form_.arguments.size());
    for (const KernelArgument& argument : form_.arguments)
      addresses_.push_back(address_for(argument));
    if (kernel_.follows_pointers) loan_.borrow_everything();
  }

  // CUDA lets a kernel take any pointer that it does not follow. A driver may not.
  void choose_pointer_passing() {
    plan_.variant.has_raw_addresses = builds_.needs_raw_addresses;
    if (!passes_pointers() || device_.capabilities.driver != Driver::Nvidia) return;
    for (size_t index = 0; index < std::min<size_t>(addresses_.size(), 64); ++index)
      if (!addresses_[index]) plan_.variant.null_arguments |= uint64_t(1) << index;
  }

  bool passes_pointers() const {
    return device_.capabilities.has_addresses() && !plan_.variant.has_raw_addresses;
  }

  // Fewer slabs make a faster kernel, so it gets only those that it can reach.
  void choose_slabs() {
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

  bool are_arguments_distinct() const {
    const LaunchHistory& history = builds_.history(form_);
    if (history.has_begun && !history.is_distinct) return false;
    std::vector<const Allocation*> seen;
    for (Address address : addresses_) {
      if (!address) continue;
      const Allocation* allocation = find_allocation(address);
      if (!allocation || std::count(seen.begin(), seen.end(), allocation)) return false;
      seen.push_back(allocation);
    }
    return true;
  }

  BuiltKernel& build() {
    for (const auto& [variant, built] : builds_.variants)
      if (is_same(variant, plan_.variant)) return *built;
    if (kernel_.uses_f64) note_soft_doubles(device_.capabilities);
    auto built = std::make_unique<BuiltKernel>(
        device_, kernel_.name, form_.entry, module_.bundle.text(form_.chunks),
        variant_options(plan_.variant, builds_.history(form_)),
        !is_near_local_limit() && !plan_.variant.is_specialised());
    return *builds_.variants.emplace_back(plan_.variant, std::move(built)).second;
  }

  void set_bytes(cl::Kernel kernel, size_t index, size_t size, const void* bytes) {
    check(device_.api.SetKernelArg(kernel, index, size, bytes), "take a kernel's argument");
  }

  void set_argument(cl::Kernel kernel, size_t index) {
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
      const cl::Status status =
          device_.api.SetKernelArgSVMPointer(kernel, index, pointer_to(addresses_[index]));
      if (status != cl::kSuccess) reject_foreign_pointers();
      check(status, "take a kernel's pointer argument");
    } else {
      set_bytes(kernel, index, sizeof(Address), &addresses_[index]);
    }
  }

  void set_slab_arguments(cl::Kernel kernel) {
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

  void set_arguments(BuiltKernel& built) {
    for (size_t index = 0; index < form_.arguments.size(); ++index)
      set_argument(built.kernel, index);
    if (!device_.capabilities.has_addresses())
      set_slab_arguments(built.kernel);
    else if (kernel_.follows_pointers || plan_.variant.has_raw_addresses)
      declare_slabs(built, device_);
  }

  cl::Status enqueue_groups(cl::Kernel kernel, dim3 groups, size_t first_block) {
    const auto& [grid, block, shared_bytes] = launch_.shape;
    const uint32_t description[] = {grid.x,
                                    grid.y,
                                    grid.z,
                                    block.x,
                                    block.y,
                                    block.z,
                                    uint32_t(first_block),
                                    uint32_t(plan_.scratch_bytes)};
    if (launch_argument_) set_bytes(kernel, *launch_argument_, sizeof description, description);
    const size_t* local = plan_.local_size;
    const size_t global[] = {groups.x * plan_.groups_per_block * local[0], groups.y * local[1],
                             groups.z * local[2]};
    cl::Event end = nullptr;
    const cl::Status status =
        device_.api.EnqueueNDRangeKernel(stream_.queue(), kernel, 3, nullptr, global, local, 0,
                                         nullptr, is_reporting_ ? &end : nullptr);
    if (status == cl::kSuccess && end) device_.reports.note_writer(stream_, {device_.api, end});
    return status;
  }

  cl::Status enqueue(cl::Kernel kernel) {
    if (!batch_) return enqueue_groups(kernel, launch_.shape.grid, 0);
    const size_t blocks = launch_.shape.blocks();
    for (size_t first = 0; first < blocks; first += batch_) {
      const cl::Status status = enqueue_groups(kernel, std::min(batch_, blocks - first), first);
      if (first == 0 && status != cl::kSuccess) return status;
      device_.check_execution(status);  // Some blocks have run, so there can be no second try.
    }
    return cl::kSuccess;
  }

  const Launch& launch_;
  const Kernel& kernel_;
  const Module& module_;
  Stream& stream_;
  Device& device_;
  KernelBuilds& builds_;
  LaunchPlan plan_;
  const Form& form_;
  std::string parameters_;
  Loan loan_;
  std::vector<Address> addresses_;  // By argument.
  std::vector<Slab*> slabs_;
  std::optional<size_t> launch_argument_;
  size_t batch_ = 0;
  bool is_reporting_ = false;
};

}  // namespace

Launch::Launch(const void* kernel, const LaunchShape& shape, void** arguments)
    : function(find_function(kernel)), shape(shape) {
  check_shape(*function, shape);
  const Kernel& definition = function->kernel();
  parameters.resize(definition.parameter_bytes);
  for (size_t i = 0; i < definition.parameters.size(); ++i) {
    require(arguments && arguments[i]);
    const Parameter& parameter = definition.parameters[i];
    memcpy(&parameters[parameter.offset], arguments[i], parameter.size);
  }
}

Launch::Launch(const void* kernel, const LaunchShape& shape, std::string_view packed_arguments)
    : function(find_function(kernel)), shape(shape), parameters(packed_arguments) {
  check_shape(*function, shape);
  require(parameters.size() >= function->kernel().parameter_bytes);
}

void Launch::enqueue(Stream& stream) const {
  KernelBuilds& builds = stream.device.builds[function->id];
  while (!Attempt(*this, stream, builds).run()) continue;
}

}  // namespace coclpy
