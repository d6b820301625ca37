#include "launch/plan.h"

#include <algorithm>

#include "memory/transfer.h"
#include "opencl/trials.h"

namespace coclpy {
namespace {

constexpr size_t kShapesPerKernel = 8;
constexpr size_t kScratchBudget = 256 * kMiB;
// Drivers count the work-items and the work-groups of one command in 32 bits.
constexpr size_t kMaxWorkItems = INT32_MAX;
// What every processor of NVIDIA's holds at once, if a thread has no more than these registers.
constexpr size_t kResidentThreads = 1024, kResidentBlocks = 16, kResidentRegisters = 64;

bool can_run_natively(Device& device, const Bundle& bundle, const Form* form) {
  const bool has_independent_threads = device.capabilities.dialect == Dialect::Ptx;
  if (!form || (form->independence == Independence::Threads && !has_independent_threads)) return false;
  // The kernels of format 1 know only the vendors' own sub-groups.
  if (bundle.version == 1 && device.capabilities.dialect == Dialect::KhronosSubGroups) return false;
  return has_native_warps(device, [&] { return bundle.text(bundle.native_probe); }) &&
         (form->independence != Independence::Warps || has_independent_warps(device));
}

// A kernel that is launched with ever new shapes ends up sharing one general build.
bool is_built_for_shape(KernelBuilds& builds, dim3 block) {
  for (dim3 known : builds.shapes)
    if (known.x == block.x && known.y == block.y && known.z == block.z) return true;
  if (builds.shapes.size() == kShapesPerKernel) return false;
  builds.shapes.push_back(block);
  return true;
}

size_t power_of_two_up_to(size_t limit) { return size_t(1) << (63 - __builtin_clzll(limit)); }

class Planner {
 public:
  Planner(Device& device, const Kernel& kernel, const Bundle& bundle, const LaunchShape& shape,
          KernelBuilds& builds)
      : device_(device.capabilities),
        kernel_(kernel),
        shape_(shape),
        threads_(shape.threads()),
        group_limit_(std::min(device_.max_work_group, builds.work_group_limit)),
        row_limit_(std::min(group_limit_, device_.max_work_items[0])),
        // The kernels of format 1 take dynamic shared memory only as an argument.
        local_limit_(std::min(bundle.version > 1 ? device_.declared_local_bytes : device_.local_bytes,
                              builds.local_limit)),
        least_batch_(builds.is_promised ? device_.compute_units : 1),
        has_fixed_shape_(is_built_for_shape(builds, shape.block)),
        may_split_(!builds.is_promised && shape.blocks() <= kMaxWorkItems / threads_) {}

  const Form* form(FormKind kind) const {
    for (const Form& each : kernel_.forms)
      if (each.kind == kind) return &each;
    return nullptr;
  }

  bool native() { return threads_ <= row_limit_ && use(form(FormKind::Native), threads_); }

  bool direct() {
    const Form* chosen = form(FormKind::Direct);
    const size_t* items = device_.max_work_items;
    const dim3 block = shape_.block;
    if (threads_ <= group_limit_ && block.x <= items[0] && block.y <= items[1] &&
        block.z <= items[2])
      return use(chosen, 0);
    if (!chosen || !chosen->splittable || !may_split_ || !use(chosen, most_workers())) return false;
    plan.groups_per_block = divide_up(threads_, plan.variant.workers);
    return true;
  }

  bool segmented(size_t workers) { return use(form(FormKind::Segmented), workers); }

  size_t most_workers() const {
    const size_t most = std::min(threads_, row_limit_);
    return has_fixed_shape_ ? most : power_of_two_up_to(most);
  }

  LaunchPlan plan = {};

 private:
  bool use(const Form* chosen, size_t workers) {
    if (!chosen) return false;
    const dim3 block = shape_.block;
    plan = {{}, {block.x, block.y, block.z}, 1, 0, chosen->scratch_bytes_per_thread * threads_, 0};
    if (workers) plan.local_size[0] = workers, plan.local_size[1] = plan.local_size[2] = 1;
    Variant& variant = plan.variant;
    variant.form = chosen;
    variant.workers = workers;
    if (has_fixed_shape_)
      variant.block[0] = block.x, variant.block[1] = block.y, variant.block[2] = block.z;
    place_shared_memory(*chosen);
    choose_batch();
    return plan.local_bytes <= local_limit_ && plan.scratch_bytes <= UINT32_MAX;
  }

  void choose_batch() {
    plan.batch = std::min(shape_.blocks(), kMaxWorkItems / plan.group_size());
    plan.variant.is_batched = plan.scratch_bytes || plan.batch < shape_.blocks();
    if (!plan.scratch_bytes) return;
    const size_t budget = std::min(kScratchBudget, device_.max_allocation / 8);
    plan.batch =
        std::min(plan.batch, std::max({budget / plan.scratch_bytes, least_batch_, size_t(1)}));
  }

  void place_shared_memory(const Form& chosen) {
    const size_t room = has_fixed_shape_ ? round_up(threads_, kWarpSize) : kMaxBlockThreads;
    const size_t own = chosen.local_bytes + chosen.local_bytes_per_thread * room;
    plan.local_bytes = own + kernel_.static_shared_bytes + shape_.shared_bytes;
    if (plan.local_bytes > local_limit_) {
      plan.variant.is_shared_in_scratch = true;
      plan.local_bytes = own + kSmallestSharedArgument;
      plan.scratch_bytes += round_up(kernel_.static_shared_bytes, kAlignment) + shape_.shared_bytes;
    } else if (plan.local_bytes > device_.local_bytes || !device_.takes_local_arguments) {
      plan.variant.declared_shared_bytes = round_up(shape_.shared_bytes, kKiB);
    }
    plan.scratch_bytes = round_up(plan.scratch_bytes, kAlignment);
  }

  const Capabilities& device_;
  const Kernel& kernel_;
  const LaunchShape& shape_;
  const size_t threads_, group_limit_, row_limit_, local_limit_, least_batch_;
  const bool has_fixed_shape_, may_split_;
};

// OpenCL promises nothing here, but a processor that can run a work-group can hold one.
size_t blocks_held_together(const Capabilities& device, const LaunchPlan& plan, size_t threads) {
  if (!device.takes_register_limit || plan.scratch_bytes) return 1;
  return std::clamp<size_t>(std::min(kResidentThreads / round_up(threads, kWarpSize),
                                     device.local_bytes / (plan.local_bytes + kLocalSlack)),
                            1, kResidentBlocks);
}

size_t register_limit(const Capabilities& device, const Kernel& kernel, const LaunchShape& shape,
                      const LaunchPlan& plan, bool is_promised) {
  if (!device.takes_register_limit) return 0;
  const size_t blocks = divide_up(shape.blocks(), device.compute_units);
  if (!is_promised || blocks == 1 || blocks > blocks_held_together(device, plan, shape.threads()))
    return kernel.max_registers;
  return kernel.max_registers ? std::min<size_t>(kernel.max_registers, kResidentRegisters)
                              : kResidentRegisters;
}

std::string macro(const std::string& name, size_t value) {
  return " -DCOCLPY_" + name + "=" + std::to_string(value);
}

}  // namespace

LaunchPlan plan_launch(Device& device, const Kernel& kernel, const Bundle& bundle,
                       const LaunchShape& shape, KernelBuilds& builds) {
  Planner planner(device, kernel, bundle, shape, builds);
  const bool fits = device.capabilities.warps == WarpMode::Loops
                        ? planner.segmented(1) || planner.direct()
                        : (can_run_natively(device, bundle, planner.form(FormKind::Native)) &&
                           planner.native()) ||
                              planner.direct() || planner.segmented(planner.most_workers());
  if (!fits)
    fail(cudaErrorLaunchOutOfResources, "no form of kernel %s fits %s with %zu threads in a block",
         kernel.name.c_str(), device.capabilities.name.c_str(), shape.threads());
  planner.plan.variant.has_raw_addresses = builds.needs_raw_addresses;
  planner.plan.variant.max_registers =
      register_limit(device.capabilities, kernel, shape, planner.plan, builds.is_promised);
  return planner.plan;
}

size_t resident_blocks(Device& device, const Function& function, const LaunchShape& shape) {
  KernelBuilds unbuilt;
  unbuilt.is_promised = true;
  const LaunchPlan plan =
      plan_launch(device, function.kernel(), function.module->bundle, shape, unbuilt);
  return blocks_held_together(device.capabilities, plan, shape.threads());
}

std::string variant_options(const Variant& variant, const LaunchHistory& history) {
  std::string options;
  if (variant.block[0])
    options += macro("BLOCK_X", variant.block[0]) + macro("BLOCK_Y", variant.block[1]) +
               macro("BLOCK_Z", variant.block[2]);
  if (variant.workers) options += macro("WORKERS", variant.workers);
  if (variant.is_cooperative) options += " -DCOCLPY_COOPERATIVE";
  if (variant.is_batched) options += " -DCOCLPY_BATCHED";
  if (variant.is_shared_in_scratch) options += " -DCOCLPY_SHARED_IN_SCRATCH";
  if (variant.declared_shared_bytes)
    options += macro("DYNAMIC_SHARED_BYTES", variant.declared_shared_bytes);
  if (variant.slabs) options += macro("SLABS", variant.slabs);
  if (variant.has_raw_addresses) options += " -DCOCLPY_RAW_ADDRESSES";
  if (variant.max_registers)
    options += " -DCOCLPY_REGISTER_LIMIT -cl-nv-maxrregcount=" + std::to_string(variant.max_registers);
  if (variant.is_distinct) options += " -DCOCLPY_DISTINCT";
  for (size_t i = 0; i < history.values.size(); ++i)
    if (variant.constant_arguments >> i & 1)
      options += macro("ARGUMENT_" + std::to_string(i), history.values[i]);
  return options;
}

}  // namespace coclpy
