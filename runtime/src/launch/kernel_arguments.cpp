#include "launch/kernel_arguments.h"

#include <algorithm>
#include <cstring>

#include "memory/transfer.h"
#include "opencl/trials.h"

namespace coclpy {

// The other arguments for slabs are left to loans and displaced memory.
constexpr size_t kMostMirrors = kMaxSlabArguments - 2;

KernelArguments::KernelArguments(const Launch& launch, Stream& stream, LaunchPlan& plan,
                                 KernelBuilds& builds)
    : reach(stream, launch.adopted),
      loan_(stream),
      launch_(launch),
      kernel_(launch.function->kernel()),
      module_(*launch.function->module),
      stream_(stream),
      device_(stream.device),
      plan_(plan),
      form_(*plan.variant.form),
      parameters_(launch.parameters) {
  resolve_addresses();
  choose_images(builds);
  const LaunchHistory& history = builds.history(form_);
  if (!history.has_begun || history.is_distinct) are_distinct = have_own_allocations();
  borrow_host_memory();
  passes_buffers_ = !kernel_.follows_pointers && reach.is_direct(addresses_);
  if (passes_buffers_) return;
  device_.capabilities.has_addresses() ? choose_displaced_slabs() : choose_slabs();
  open_windows();
  choose_pointer_passing();
}

Address KernelArguments::upload_parameters() {
  const Address address =
      stream_.parameters.reserve(stream_, std::max(parameters_.size(), 4 * kKiB));
  enqueue_upload(stream_, {address, 0, device_.heap.find(address)}, parameters_);
  return address;
}

// Zero for an argument that is not an address.
Address KernelArguments::address_for(const KernelArgument& argument) {
  Address address = 0;
  switch (argument.kind) {
    case ArgumentKind::Pointer:
      memcpy(&address, &parameters_[argument.offset], sizeof address);
      return address;
    case ArgumentKind::Variable: return variable_address(device_, module_, argument.index);
    case ArgumentKind::Report: is_reporting = true; return device_.reports.prepare(stream_);
    case ArgumentKind::Parameters: return upload_parameters();
    case ArgumentKind::Heap: return device_.device_heap();
    case ArgumentKind::Locks: return device_.locks();
    case ArgumentKind::Grid: return device_.grid_arrivals();
    case ArgumentKind::Children: return stream_.children.reserve(stream_, 1);
    case ArgumentKind::Scratch:
      if (!plan_.scratch_bytes) return 0;
      return stream_.scratch.reserve(stream_, plan_.batch * plan_.scratch_bytes);
    default: return 0;
  }
}

void KernelArguments::resolve_addresses() {
  addresses_.reserve(form_.arguments.size());
  for (const KernelArgument& argument : form_.arguments)
    addresses_.push_back(address_for(argument));
}

void KernelArguments::choose_images(KernelBuilds& builds) {
  if (!has_texture_units(device_)) return;
  if (!builds.samples_textures)
    builds.samples_textures = contains(module_.bundle.text(form_.chunks), "IMAGE_PARAMETERS");
  samples_textures_ = *builds.samples_textures;
  if (samples_textures_) images_.find(stream_, parameters_);
  plan_.variant.images = images_.macro;
}

void KernelArguments::borrow_host_memory() {
  for (Address address : addresses_) loan_.borrow(address);
  if (kernel_.follows_pointers) loan_.borrow_everything();
  mirrors_ = device_.mirrors.choose(addresses_, kernel_.follows_pointers,
                                    kernel_.may_wait ? 0 : kMostMirrors);
  host_atomics_.find(kernel_, device_, addresses_, mirrors_);
  loan_.has_shared_atomics = host_atomics_.are_at_risk();
  loan_.may_await_host = kernel_.may_wait;
  for (const Mirror* mirror : mirrors_) {
    loan_.leave_out(mirror->slab);
    const Slab &slab = mirror->slab, &copy = *mirror->copy;
    // Only a kernel that can tell one address from another pays for translating them.
    if (kernel_.follows_pointers || kernel_.takes_addresses || copy.is_displaced()) {
      windows_.push_back({copy.buffer_object(), slab.base, slab.size});
      continue;
    }
    for (Address& address : addresses_)
      if (address - slab.base < slab.size) address += copy.base - slab.base;
  }
}

// CUDA lets a kernel take any pointer that it does not follow. A driver may not.
void KernelArguments::choose_pointer_passing() {
  if (!device_.capabilities.has_addresses()) return;
  const auto is_foreign = [&](Address address) {
    const Allocation* allocation = find_allocation(address);
    return allocation && !(allocation->is_drivers() && allocation->device == &device_);
  };
  const bool may_be_foreign = !runtime().host_visible.empty() || device_.reaches_host_memory;
  if (!windows_.empty() ||
      (may_be_foreign && std::any_of(addresses_.begin(), addresses_.end(), is_foreign)))
    plan_.variant.has_raw_addresses = true;
  if (!passes_pointers() || device_.capabilities.takes_null_pointers) return;
  for (size_t index = 0; index < std::min<size_t>(addresses_.size(), 64); ++index)
    if (!addresses_[index]) plan_.variant.null_arguments |= uint64_t(1) << index;
}

bool KernelArguments::passes_pointers() const {
  return device_.capabilities.has_addresses() && !plan_.variant.has_raw_addresses;
}

// Fewer slabs make a faster kernel, so it gets only those that it can reach.
void KernelArguments::choose_slabs() {
  const Heap& heap = device_.heap;
  std::vector<const Slab*> named;
  bool needs_all = kernel_.follows_pointers;
  for (Address address : addresses_) {
    named.push_back(heap.find(address));
    needs_all |= address && !named.back() && !device_.adoption &&
                 heap.slabs().size() < kMaxSlabArguments;
  }
  for (const auto& slab : heap.slabs())
    if (slab->buffer() && (needs_all || std::count(named.begin(), named.end(), slab.get())))
      windows_.push_back(window_of(*slab));
  for (const Window& window : reach.open_windows(addresses_, kernel_.follows_pointers, room()))
    windows_.push_back(window);
}

void KernelArguments::choose_displaced_slabs() {
  for (const auto& slab : device_.heap.slabs()) {
    const auto is_inside = [&](Address address) { return address - slab->base <= slab->size; };
    if (slab->is_displaced() &&
        (kernel_.follows_pointers || std::any_of(addresses_.begin(), addresses_.end(), is_inside)))
      windows_.push_back(window_of(*slab));
  }
}

size_t KernelArguments::room() const {
  return kMaxSlabArguments - std::min(windows_.size(), kMaxSlabArguments);
}

void KernelArguments::open_windows() {
  for (const Window& window : loan_.open_windows(room())) windows_.push_back(window);
  if (windows_.size() > kMaxSlabArguments)
    fail(cudaErrorLaunchOutOfResources,
         "kernel %s can reach memory in %zu buffers, and on %s it can be given %zu; free or "
         "unregister some memory",
         kernel_.name.c_str(), windows_.size(), device_.capabilities.name.c_str(),
         kMaxSlabArguments);
  if (windows_.empty() && device_.capabilities.has_addresses()) return;
  // Few sizes, for few builds.
  for (size_t size : {kMaxSlabArguments, size_t(4), size_t(2), size_t(1)})
    if (windows_.size() <= size) plan_.variant.slabs = size;
}

bool KernelArguments::have_own_allocations() const {
  std::vector<const Allocation*> seen;
  for (Address address : addresses_) {
    if (!address || device_.reports.is_at(address)) continue;
    const Allocation* allocation = find_allocation(address);
    // One array may have been registered in several pieces.
    if (!allocation || !allocation->slab || allocation->slab->imported ||
        std::count(seen.begin(), seen.end(), allocation))
      return false;
    seen.push_back(allocation);
  }
  return true;
}

bool KernelArguments::can_be_kept() const {
  const auto is_the_streams = [&](const KernelArgument& argument) {
    return argument.kind == ArgumentKind::Parameters || argument.kind == ArgumentKind::Children;
  };
  return loan_.is_empty() && device_.mirrors.is_empty() && !samples_textures_ &&
         !reach.has_copies() && !launch_.adopted.shares_addresses && !plan_.variant.is_batched &&
         !plan_.variant.knows_tables && !host_atomics_.are_at_risk() &&
         std::none_of(form_.arguments.begin(), form_.arguments.end(), is_the_streams);
}

bool KernelArguments::set(BuiltKernel& built) {
  for (size_t index = 0; index < form_.arguments.size(); ++index)
    if (!set_argument(built.kernel, index)) return false;
  set_slab_arguments(built.kernel);
  set_image_arguments(built.kernel);
  if (device_.capabilities.has_addresses() &&
      (kernel_.follows_pointers || plan_.variant.has_raw_addresses))
    declare_slabs(built, device_);
  reach.copy_in();
  return true;
}

bool KernelArguments::set_argument(cl::Kernel kernel, size_t index) {
  const KernelArgument& argument = form_.arguments[index];
  if (argument.kind == ArgumentKind::Value || argument.kind == ArgumentKind::Piece) {
    set_bytes(kernel, index, argument.size, &parameters_[argument.offset]);
  } else if (argument.kind == ArgumentKind::Shared) {
    const Variant& variant = plan_.variant;
    const size_t size =
        variant.is_shared_in_scratch || variant.declared_shared_bytes ? 0 : launch_.shape.shared_bytes;
    set_bytes(kernel, index, std::max(size, kSmallestSharedArgument), nullptr);
  } else if (argument.kind == ArgumentKind::Launch) {
    launch_argument_ = index;
  } else if (index < 64 && plan_.variant.null_arguments >> index & 1) {
    const cl::Buffer null = nullptr;
    set_bytes(kernel, index, sizeof null, &null);
  } else if (passes_buffers_) {
    const cl::Buffer buffer = reach.buffer_at(addresses_[index]);
    set_bytes(kernel, index, sizeof buffer, &buffer);
  } else if (passes_pointers() && argument.kind == ArgumentKind::Report &&
             device_.reports.mailbox()) {
    const cl::Buffer buffer = device_.reports.mailbox();
    set_bytes(kernel, index, sizeof buffer, &buffer);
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
    const Window window = place < windows_.size() ? windows_[place] : Window();
    const uint64_t range[] = {window.first, window.size};
    set_bytes(kernel, form_.arguments.size() + 2 * place, sizeof window.buffer, &window.buffer);
    set_bytes(kernel, form_.arguments.size() + 2 * place + 1, sizeof range, range);
  }
}

void KernelArguments::set_image_arguments(cl::Kernel kernel) {
  size_t index = form_.arguments.size() + 2 * plan_.variant.slabs;
  for (const auto& [image, object] : images_.arguments) {
    set_bytes(kernel, index++, sizeof image, &image);
    set_bytes(kernel, index++, sizeof object, &object);
  }
}

void KernelArguments::set_bytes(cl::Kernel kernel, size_t index, size_t size, const void* bytes) {
  check(device_.api.SetKernelArg(kernel, index, size, bytes), "take a kernel's argument");
}

void KernelArguments::set_first_block(cl::Kernel kernel, uint32_t first_block) {
  const auto& [grid, block, shared_bytes] = launch_.shape;
  const struct {
    dim3 grid, block;
    uint32_t first_block, scratch_bytes;
  } description = {grid, block, first_block, uint32_t(plan_.scratch_bytes)};
  if (launch_argument_) set_bytes(kernel, *launch_argument_, sizeof description, &description);
}

}  // namespace coclpy
