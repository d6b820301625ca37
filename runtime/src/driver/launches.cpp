// The driver API's launches, and its questions about kernels. A CUkernel is a CUfunction.
#include <cstring>

#include "driver/driver.h"

using namespace coclpy;

namespace {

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
  // The rest describe clusters.
  if (unsigned(attribute) >= std::size(values) && attribute < CU_FUNC_ATTRIBUTE_MAX) return 0;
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

// What the oldest calls set up, one piece at a time.
PendingCall& staged_call(CUfunction function) {
  using Calls = std::map<uint64_t, PendingCall>;
  return runtime().extension<Calls>("staged calls")[find_function(function)->id];
}

}  // namespace

Launch coclpy::launch_with(const void* function, const LaunchShape& shape, void** arguments,
                           void** extra) {
  require(!(arguments && extra));
  return extra ? Launch(function, shape, packed_arguments(extra))
               : Launch(function, shape, arguments);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments,
                          void** extra) {
  return driver_api([&] {
    const CUlaunchConfig& c = output(config);
    const LaunchShape shape = {{c.gridDimX, c.gridDimY, c.gridDimZ},
                               {c.blockDimX, c.blockDimY, c.blockDimZ},
                               c.sharedMemBytes};
    submit_configured({shape.grid, shape.block, shape.shared_bytes, c.hStream,
                       reinterpret_cast<cudaLaunchAttribute*>(c.attrs), c.numAttrs},
                      launch_with(function, shape, arguments, extra));
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  const CUlaunchConfig config = {grid_x,  grid_y,       grid_z, block_x, block_y,
                                 block_z, shared_bytes, stream, nullptr, 0};
  return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void** arguments) {
  return forward(cudaLaunchCooperativeKernel, function, dim3(grid_x, grid_y, grid_z),
                 dim3(block_x, block_y, block_z), arguments, shared_bytes, stream);
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  cudaFuncAttributes attributes;
  if (const CUresult error = forward(cudaFuncGetAttributes, &attributes, function)) return error;
  return driver_api([&] { output(value) = function_attribute(attributes, attribute); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return driver_api([&] { output(module) = CUmodule(find_function(function)->module.get()); });
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  return driver_api([&] { output(name) = find_function(function)->symbol.c_str(); });
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* size) {
  return driver_api([&] {
    const std::vector<Parameter>& parameters = find_function(function)->kernel().parameters;
    require(index < parameters.size());
    output(offset) = parameters[index].offset;
    if (size) *size = parameters[index].size;
  });
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return forward(cudaGetFuncBySymbol, function, kernel);
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return cuFuncGetModule(reinterpret_cast<CUmodule*>(library), CUfunction(kernel));
}

CUresult cuKernelGetName(const char** name, CUkernel kernel) {
  return cuFuncGetName(name, CUfunction(kernel));
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset, size_t* size) {
  return cuFuncGetParamInfo(CUfunction(kernel), index, offset, size);
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice) {
  return cuFuncGetAttribute(value, attribute, CUfunction(kernel));
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice) {
  return cuFuncSetAttribute(CUfunction(kernel), attribute, value);
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice) {
  return cuFuncSetCacheConfig(CUfunction(kernel), config);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* min_grid_size, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int limit) {
  SharedBytesRule rule = {shared_bytes_for, shared_bytes};
  return forward(coclpyBestBlockSize, min_grid_size, block_size, function, SharedBytesRule::apply,
                 &rule, limit);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* min_grid_size, int* block_size,
                                                   CUfunction function,
                                                   CUoccupancyB2DSize shared_bytes_for,
                                                   size_t shared_bytes, int limit, unsigned) {
  return cuOccupancyMaxPotentialBlockSize(min_grid_size, block_size, function, shared_bytes_for,
                                          shared_bytes, limit);
}

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return driver_api([&] { staged_call(function).shape.block = dim3(x, y, z); });
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  return driver_api([&] { staged_call(function).shape.shared_bytes = bytes; });
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
  return driver_api([&] {
    require(bytes <= kMaxParameterBytes);
    staged_call(function).parameters.resize(bytes);
  });
}

CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned bytes) {
  return driver_api([&] { staged_call(function).set_argument(value, bytes, offset); });
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  return driver_api([&] {
    PendingCall& call = staged_call(function);
    call.shape.grid = dim3(width, height);
    submit(find_stream(stream), Launch(function, call.shape, call.parameters));
  });
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, nullptr);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
