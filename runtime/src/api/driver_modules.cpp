// The driver API's contexts, modules and launches.
#include "api/driver.h"
#include "streams/operation.h"
#include "os/system.h"

using namespace coclpy;

namespace {

Context& find_context(CUcontext context) {
  return *runtime().contexts.get(context, cudaErrorDeviceUninitialized);
}

Context& primary_context(int ordinal) {
  capabilities_of(ordinal);
  for (const auto& [handle, context] : runtime().contexts)
    if (context->is_primary && context->device == ordinal) return *context;
  const auto context = std::make_shared<Context>(Context{ordinal, true, 0});
  runtime().contexts[context.get()] = context;
  return *context;
}

void push_context(CUcontext context) {
  this_thread().device = find_context(context).device;
  this_thread().contexts.push_back(context);
}

CUcontext current_context() {
  const ThreadState& thread = this_thread();
  if (!thread.contexts.empty()) return thread.contexts.back();
  // The runtime API works in the primary context, from its first use of the device.
  const bool is_open = device_count() && runtime().devices[thread.device] && !thread.has_no_context;
  return is_open ? reinterpret_cast<CUcontext>(&primary_context(thread.device)) : nullptr;
}

void pop_context() {
  ThreadState& thread = this_thread();
  if (!thread.contexts.empty()) thread.contexts.pop_back();
  thread.has_no_context = thread.contexts.empty();
  if (!thread.has_no_context && runtime().contexts.count(thread.contexts.back()))
    thread.device = find_context(thread.contexts.back()).device;
}

void load_module(CUmodule* module, const void* image, size_t limit) {
  require(module && image);
  current_device();
  runtime().modules.add(*module, add_module(read_bundle(static_cast<const char*>(image), limit)));
}

// `extra` is a list of keys and values that ends with a null key.
std::string_view packed_arguments(void** extra) {
  const char* bytes = nullptr;
  const size_t* size = nullptr;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    require(extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER || extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
      bytes = static_cast<const char*>(extra[1]);
    else
      size = static_cast<const size_t*>(extra[1]);
  }
  require(bytes && size);
  return {bytes, *size};
}

int function_attribute(const cudaFuncAttributes& attributes, CUfunction_attribute attribute) {
  const int values[] = {attributes.maxThreadsPerBlock,
                        int(attributes.sharedSizeBytes),
                        int(attributes.constSizeBytes),
                        int(attributes.localSizeBytes),
                        attributes.numRegs,
                        attributes.ptxVersion,
                        attributes.binaryVersion,
                        attributes.cacheModeCA,
                        attributes.maxDynamicSharedSizeBytes,
                        attributes.preferredShmemCarveout};
  require(unsigned(attribute) < std::size(values));
  return values[attribute];
}

struct SharedBytesRule {
  CUoccupancyB2DSize function;
  size_t fixed;

  static size_t apply(void* self, int block_size) {
    const auto& rule = *static_cast<SharedBytesRule*>(self);
    return rule.function ? rule.function(block_size) : rule.fixed;
  }
};

}  // namespace

CUresult cuCtxCreate(CUcontext* context, unsigned, CUdevice device) {
  return driver_api([&] {
    const int ordinal = open_device(device).ordinal;
    runtime().contexts.add(output(context), std::make_shared<Context>(Context{ordinal, false, 1}));
    push_context(*context);
  });
}

// Its memory stays, because other contexts and the runtime API share it.
CUresult cuCtxDestroy(CUcontext handle) {
  return driver_api([&] {
    const Context context = find_context(handle);
    require(!context.is_primary, cudaErrorDeviceUninitialized);
    runtime().contexts.erase(handle);
    if (current_context() == handle) pop_context();
    Device& device = open_device(context.device);
    if (device.sticky_error == cudaSuccess)
      device.synchronise();
    else
      reset_device(context.device);  // A new context is how driver programs recover.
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

CUresult cuCtxGetDevice(CUdevice* device) { return forward(cudaGetDevice, device); }

CUresult cuCtxSynchronize() { return forward(cudaDeviceSynchronize); }

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return forward(cudaDeviceSetLimit, cudaLimit(limit), value);
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return forward(cudaDeviceGetLimit, value, cudaLimit(limit));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver_api([&] {
    Context& primary = primary_context(open_device(device).ordinal);
    output(context) = reinterpret_cast<CUcontext>(&primary);
    ++primary.references;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driver_api([&] {
    require(primary_context(device).references > 0, cudaErrorDeviceUninitialized);
    --primary_context(device).references;
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return driver_api([&] { reset_device(device); });
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return driver_api([&] {
    require(path != nullptr);
    std::string image;
    require(os::read_file(path, image), cudaErrorFileNotFound);
    load_module(module, image.data(), image.size());
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return driver_api([&] { load_module(module, image, SIZE_MAX); });
}

// The options tune NVIDIA's compiler. Those that ask for its logs get empty ones.
CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  if (count && !(options && values)) return CUDA_ERROR_INVALID_VALUE;
  for (unsigned i = 0; i < count; ++i) {
    const bool is_log =
        options[i] == CU_JIT_INFO_LOG_BUFFER || options[i] == CU_JIT_ERROR_LOG_BUFFER;
    if (is_log && values[i]) *static_cast<char*>(values[i]) = '\0';
  }
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleUnload(CUmodule handle) {
  return driver_api([&] {
    const std::shared_ptr<Module> module = runtime().modules.get(handle);
    for (const auto& device : runtime().devices)
      if (device) device->synchronise();
    remove_module(*module);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle, const char* name) {
  return driver_api([&] {
    require(function && name);
    const std::shared_ptr<Module>& module = runtime().modules.get(handle);
    const auto number = module->kernel_numbers.find(name);
    require(number != module->kernel_numbers.end(), cudaErrorSymbolNotFound);
    Kernel* kernel = &module->bundle.kernels[number->second];
    add_function(module, name, kernel);
    *function = reinterpret_cast<CUfunction>(kernel);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule handle, const char* name) {
  return driver_api([&] {
    require(name != nullptr);
    const Module& module = *runtime().modules.get(handle);
    const auto number = module.variable_numbers.find(name);
    require(number != module.variable_numbers.end(), cudaErrorSymbolNotFound);
    if (address) *address = variable_address(current_device(), module, number->second);
    if (size) *size = module.bundle.variables[number->second].size;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream handle, void** arguments, void** extra) {
  return driver_api([&] {
    require(!(arguments && extra));
    const LaunchShape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
    Stream& stream = find_stream(handle);
    submit(stream, extra ? Launch(function, shape, packed_arguments(extra))
                         : Launch(function, shape, arguments));
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  cudaFuncAttributes attributes;
  if (const CUresult error = forward(cudaFuncGetAttributes, &attributes, function)) return error;
  return driver_api([&] { output(value) = function_attribute(attributes, attribute); });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return forward(cudaFuncSetAttribute, function, cudaFuncAttribute(attribute), value);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return forward(cudaFuncSetCacheConfig, function, cudaFuncCache(config));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function,
                                                     int block_size, size_t shared_bytes) {
  return forward(cudaOccupancyMaxActiveBlocksPerMultiprocessor, blocks, function, block_size,
                 shared_bytes);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* min_grid_size, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int limit) {
  SharedBytesRule rule = {shared_bytes_for, shared_bytes};
  return forward(coclpyBestBlockSize, min_grid_size, block_size, function, SharedBytesRule::apply,
                 &rule, limit);
}
