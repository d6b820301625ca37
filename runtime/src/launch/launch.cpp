// Launches a kernel: finds its build and enqueues it, asking for less if the driver refuses.
#include <algorithm>
#include <cstring>
#include <utility>

#include "launch/kernel_arguments.h"

namespace coclpy {
namespace {

// By then a hot kernel has been specialised.
constexpr unsigned kRunsBeforeReplay = 4;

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
         a.declared_shared_bytes == b.declared_shared_bytes && a.slabs == b.slabs &&
         a.is_distinct == b.is_distinct && a.is_cooperative == b.is_cooperative &&
         a.constant_arguments == b.constant_arguments && a.null_arguments == b.null_arguments &&
         a.has_raw_addresses == b.has_raw_addresses && a.max_registers == b.max_registers &&
         a.knows_tables == b.knows_tables && a.images == b.images;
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
        arguments_(launch, stream, plan_, builds) {
    plan_.variant.is_cooperative = launch.is_cooperative;
  }

  // False if it must be tried again: after a build, or with less, if the driver turned it down.
  bool run(bool is_retry) {
    builds_.latest.kernel = nullptr;
    specialise(plan_.variant, device_, launch_, arguments_.are_distinct, is_retry);
    const Build& wanted = build();
    if (wanted.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      finish_build(device_, wanted);
      return false;  // Other threads may have changed what the arguments were found from.
    }
    BuiltKernel& built = *wanted.get();
    is_watched_ = !built.has_run && !device_.capabilities.stays_out_of_the_process;
    if (!built.kernel && plan_.variant.is_specialised()) {
      stop_specialising(builds_.history(form_));
      return false;
    }
    if (!built.kernel) return give_up_local_memory(cudaErrorNoKernelImageForDevice);
    if (built.max_work_group < plan_.group_size()) return shrink_groups(built.max_work_group);
    if (!arguments_.set(built)) return give_up_pointers();
    cl::Status status;
    arguments_.with_memory([&] { status = enqueue(built.kernel); });
    if (status == cl::kSuccess) {
      arguments_.reach.copy_back();
      if (arguments_.can_be_kept() && !runtime().profile.is_on()) prepare_replays(built);
      return built.has_run = true;
    }
    if (status == cl::kInvalidKernelArguments && arguments_.passes_pointers())
      return give_up_pointers();
    if (is_near_local_limit()) return give_up_local_memory(cudaErrorLaunchOutOfResources);
    if ((status == cl::kOutOfResources || status == cl::kInvalidWorkGroupSize) &&
        plan_.group_size() > kWarpSize)
      return shrink_groups(round_up(plan_.group_size() / 2, kWarpSize));
    fail(cudaErrorLaunchOutOfResources, "the OpenCL driver could not launch kernel %s (error %d)",
         kernel_.name.c_str(), status);
  }

 private:
  void prepare_replays(const BuiltKernel& built) {
    const size_t* local = plan_.local_size;
    const Replay replay = {Replay::surroundings_of(device_), built.kernel,
                           global_size(launch_.shape.grid), {local[0], local[1], local[2]},
                           arguments_.is_reporting};
    if (LatestLaunch& latest = builds_.latest; !launch_.is_cooperative) {
      static_cast<Replay&>(latest) = replay;
      std::tie(latest.grid, latest.block, latest.shared_bytes) =
          std::tie(launch_.shape.grid, launch_.shape.block, launch_.shape.shared_bytes);
      latest.form = &form_;
      latest.parameters = launch_.parameters;
    }
    if (launch_.replay.steady_runs < kRunsBeforeReplay || device_.adoption) return;
    const auto own = std::make_shared<BuiltKernel>(built, form_.entry);
    if (!own->kernel || !arguments_.set(*own)) return;
    arguments_.set_first_block(own->kernel, 0);
    launch_.replay = {replay, launch_.replay.steady_runs, own};
    launch_.replay.kernel = own->kernel;
  }

  std::array<size_t, 3> global_size(dim3 groups) const {
    const size_t* local = plan_.local_size;
    return {groups.x * plan_.groups_per_block * local[0], groups.y * local[1], groups.z * local[2]};
  }

  bool is_near_local_limit() const {
    return !plan_.variant.is_shared_in_scratch &&
           plan_.local_bytes + kLocalSlack > device_.capabilities.local_bytes;
  }

  bool give_up_local_memory(cudaError_t otherwise) {
    require(is_near_local_limit() && plan_.local_bytes, otherwise);
    builds_.local_limit = plan_.local_bytes - 1;
    return false;
  }

  bool give_up_pointers() {
    builds_.needs_raw_addresses = true;
    return false;
  }

  bool shrink_groups(size_t limit) {
    require(limit > 0, cudaErrorLaunchOutOfResources);
    builds_.work_group_limit = limit;
    return false;
  }

  const Build& build() {
    for (const auto& [variant, built] : builds_.variants)
      if (is_same(variant, plan_.variant)) return built;
    if (kernel_.uses_f64) note_soft_doubles(device_.capabilities);
    const std::string options = variant_options(plan_.variant, builds_.history(form_));
    const std::string tables = plan_.variant.knows_tables ? table_macros(device_, launch_, form_) : "";
    Build built = plan_build(device_, kernel_.name, form_.entry,
                             plan_.variant.images + tables + module_.bundle.text(form_.chunks),
                             options, !is_near_local_limit() && !plan_.variant.is_specialised());
    return builds_.variants.emplace_back(plan_.variant, std::move(built)).second;
  }

  cl::Status enqueue_groups(cl::Kernel kernel, dim3 groups, size_t first_block) {
    // A block's rank counts from a row of the grid, to fit 32 bits. The offset names that row.
    const size_t row_length = launch_.shape.grid.x;
    const size_t offset[] = {0, first_block > INT32_MAX ? first_block / row_length : 0, 0};
    arguments_.set_first_block(kernel, first_block - offset[1] * row_length);
    if (arguments_.is_reporting) device_.reports.note_writer(stream_);
    if (kernel_.may_wait) stream_.admit_host_wait();
    const bool is_watched = std::exchange(is_watched_, false);
    Profile& profile = runtime().profile;
    cl::Event event = nullptr;
    const cl::Status status = device_.api.EnqueueNDRangeKernel(
        stream_.queue(), kernel, 3, offset, global_size(groups).data(), plan_.local_size, 0, nullptr,
        is_watched || launch_.adopted.commands || profile.is_on() ? &event : nullptr);
    if (!event) return status;
    const Marker marker(device_.api, event);
    if (profile.is_on()) profile.add_kernel(kernel_.name, stream_, marker);
    if (is_watched) {
      erase_if(this_thread().first_launches, [](const Marker& each) { return each.has_ended(); });
      this_thread().first_launches.push_back(marker);
      device_.first_launches.push_back(marker);
    }
    if (launch_.adopted.commands) launch_.adopted.commands->several.push_back(marker);
    return status;
  }

  cl::Status enqueue(cl::Kernel kernel) {
    if (!plan_.variant.is_batched) return enqueue_groups(kernel, launch_.shape.grid, 0);
    const size_t blocks = launch_.shape.blocks(), batch = plan_.batch;
    for (size_t first = 0; first < blocks; first += batch) {
      const cl::Status status = enqueue_groups(kernel, std::min(batch, blocks - first), first);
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
  KernelArguments arguments_;
  bool is_watched_ = false;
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
  if (runtime().is_exiting && !stream.device.capabilities.stays_out_of_the_process)
    fail(cudaErrorCudartUnloading, "kernel %s cannot be launched as the program exits",
         function->kernel().name.c_str());
  if (function->kernel().has_children()) return enqueue_with_children(*this, stream);
  if (!is_cooperative) return enqueue_alone(stream);
  // Two such grids could each hold the processors that the other waits for.
  Device& device = stream.device;
  do {
    stream.wait_on_device(device.last_cooperative_launch);
  } while (!replay.run(*this, stream) && !Attempt(*this, stream, device.builds[function->id]).run(true));
  device.last_cooperative_launch = stream.mark();
}

void Launch::make_cooperative(Device& device) {
  require(!function->kernel().has_children(), cudaErrorNotSupported);
  device.builds[function->id].is_promised = true;
  require(shape.blocks() <= device.capabilities.compute_units * resident_blocks(device, *function, shape),
          cudaErrorCooperativeLaunchTooLarge);
  is_cooperative = true;
}

void Launch::enqueue_alone(Stream& stream) const {
  if (!adopted.commands && replay.run(*this, stream)) return;
  KernelBuilds& builds = stream.device.builds[function->id];
  // A graph's node must be worked out once more, to get a kernel object of its own.
  if (replay.steady_runs != kRunsBeforeReplay && builds.latest.run(*this, stream, builds)) return;
  for (bool is_retry = false;; is_retry = true)
    if (Attempt(*this, stream, stream.device.builds[function->id]).run(is_retry)) return;
}

}  // namespace coclpy
