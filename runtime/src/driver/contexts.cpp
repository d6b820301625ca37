// Contexts. Those of one device share its streams and addresses; each owns what was made in it.
#include "driver/driver.h"

using namespace coclpy;

namespace {

Context& find_context(CUcontext context) {
  return *runtime().contexts.get(context, cudaErrorDeviceUninitialized);
}

Context& required_context() { return find_context(current_context()); }

bool is_active(const Context& context) { return context.references || context.is_held_by_runtime; }

void push_context(CUcontext context) {
  this_thread().device = find_context(context).device;
  this_thread().contexts.push_back(context);
}

void pop_context() {
  ThreadState& thread = this_thread();
  if (!thread.contexts.empty()) thread.contexts.pop_back();
  if (runtime().contexts.count(current_context())) thread.device = required_context().device;
}

void release_belongings(const Context& context) {
  Runtime& state = runtime();
  Device* device = state.devices[context.device].get();
  if (!device) return;
  // A new context is how driver programs recover from a failure.
  if (device->sticky_error != cudaSuccess) return reset_device(context.device);
  device->synchronise();
  std::vector<std::shared_ptr<Module>> modules;
  for (const auto& [handle, module] : state.modules)
    if (module->context == context.handle()) modules.push_back(module);
  for (const auto& module : modules) remove_module(*module);
  std::vector<Allocation*> owned;
  for (auto& [address, each] : state.allocations)
    if (each.context == context.handle() && each.kind != MemoryKind::Internal &&
        !(each.is_variable || each.is_freed || each.is_graphs || each.pool))
      owned.push_back(&each);
  for (Allocation* allocation : owned) release(*allocation);
}

void destroy_context(CUcontext handle) {
  const auto context = runtime().contexts.get(handle, cudaErrorDeviceUninitialized);
  require(!context->is_primary, cudaErrorDeviceUninitialized);
  runtime().contexts.erase(handle);
  if (current_context() == handle) pop_context();
  release_belongings(*context);
}

void set_context_flags(Context& context, unsigned flags) {
  require(flags <= CU_CTX_FLAGS_MASK);
  context.flags = flags;
}

}  // namespace

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                        CUdevice device) {
  return driver_api([&] {
    require(!parameters || !(parameters->numExecAffinityParams || parameters->cigParams),
            cudaErrorNotSupported);
    const int ordinal = open_device(device).ordinal;
    const auto made = std::make_shared<Context>(Context{ordinal, false, 1, runtime().next_id++});
    set_context_flags(*made, flags);
    runtime().contexts.add(output(context), made);
    push_context(*context);
  });
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int count,
                        unsigned flags, CUdevice device) {
  CUctxCreateParams parameters = {affinities, count, nullptr};
  return cuCtxCreate_v4(context, &parameters, flags, device);
}

CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxDestroy(CUcontext context) {
  return driver_api([&] { destroy_context(context); });
}

CUresult cuCtxAttach(CUcontext* context, unsigned) {
  return driver_api([&] {
    output(context) = required_context().handle();
    ++required_context().references;
  });
}

CUresult cuCtxDetach(CUcontext handle) {
  return driver_api([&] {
    Context& context = find_context(handle);
    if (context.references > 0 && !--context.references && !context.is_primary)
      destroy_context(handle);
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driver_api([&] { push_context(context); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return driver_api([&] {
    require(current_context() != nullptr, cudaErrorDeviceUninitialized);
    if (context) *context = current_context();
    pop_context();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver_api([&] {
    if (context) find_context(context);
    pop_context();
    if (context) push_context(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver_api([&] { output(context) = current_context(); });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return driver_api([&] { output(device) = required_context().device; });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return driver_api([&] { output(flags) = required_context().flags; });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return driver_api([&] { set_context_flags(required_context(), flags); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return driver_api([&] { output(id) = find_context(context ? context : current_context()).id; });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return driver_api([&] {
    find_context(context ? context : current_context());
    output(version) = 3020;
  });
}

CUresult cuCtxGetDevResource(CUcontext context, CUdevResource* resource, CUdevResourceType type) {
  CUdevice device;
  const CUresult error = driver_api([&] { device = find_context(context).device; });
  return error ? error : cuDeviceGetDevResource(device, resource, type);
}

CUresult cuCtxEnablePeerAccess(CUcontext, unsigned) { return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED; }
CUresult cuCtxDisablePeerAccess(CUcontext) { return CUDA_ERROR_PEER_ACCESS_NOT_ENABLED; }

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver_api([&] {
    Context& primary = primary_context(open_device(device).ordinal);
    output(context) = primary.handle();
    ++primary.references;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driver_api([&] {
    Context& primary = primary_context(device);
    require(primary.references > 0, cudaErrorDeviceUninitialized);
    --primary.references;
    if (!is_active(primary)) release_belongings(primary);
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return driver_api([&] { reset_device(device); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  return driver_api([&] {
    output(flags) = primary_context(device).flags;
    output(active) = is_active(primary_context(device));
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return driver_api([&] { set_context_flags(primary_context(device), flags); });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return driver_api([&] {
    CUcontext owner = find_stream(stream).context;
    output(context) = owner ? owner : required_context().handle();
  });
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green) {
  if (green) *green = nullptr;
  return cuStreamGetCtx(stream, context);
}
