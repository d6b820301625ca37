// Launches, and questions about kernels.
#include <algorithm>
#include <cstring>

#include "launch/plan.h"
#include "api/properties.h"

using namespace coclpy;

namespace {

size_t thread_limit(const Kernel& kernel) { return std::min(kernel.max_threads, kMaxBlockThreads); }

// Programs size grids by the answer so that blocks can wait for each other, so it binds us.
size_t promise_blocks(const Function& function, unsigned threads, size_t dynamic_bytes) {
  if (threads > thread_limit(function.kernel()) || dynamic_bytes > function.dynamic_shared_limit())
    return 0;
  Device& device = current_device();
  device.builds[function.id].is_promised = true;
  return resident_blocks(device, function, {1, threads, dynamic_bytes});
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t handle) {
  return api([&] {
    Stream& stream = find_stream(handle);
    submit(stream, Launch(kernel, {grid, block, shared_bytes}, arguments));
  });
}

void Launch::take_attribute(const cudaLaunchAttribute& attribute, Device& device) {
  if (attribute.id == cudaLaunchAttributeCooperative) {
    is_cooperative = false;
    if (attribute.val.cooperative) make_cooperative(device);
  }
  if (attribute.id == cudaLaunchAttributeProgrammaticEvent ||
      attribute.id == cudaLaunchAttributeLaunchCompletionEvent ||
      attribute.id == cudaLaunchAttributeDeviceUpdatableKernelNode)
    fail(cudaErrorNotSupported, "launch attribute %d is not supported", attribute.id);
  const auto& cluster = attribute.val.clusterDim;
  if (attribute.id == cudaLaunchAttributeClusterDimension && cluster.x * cluster.y * cluster.z > 1)
    fail(cudaErrorNotSupported, "clusters of blocks are not supported: OpenCL has nothing like them");
}

void coclpy::submit_configured(const cudaLaunchConfig_t& config, Launch launch) {
  require(config.attrs || config.numAttrs == 0);
  Stream& stream = find_stream(config.stream);
  for (unsigned i = 0; i < config.numAttrs; ++i) launch.take_attribute(config.attrs[i], stream.device);
  submit(stream, std::move(launch));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return api([&] {
    const LaunchShape shape = {output(config).gridDim, config->blockDim, config->dynamicSmemBytes};
    submit_configured(*config, Launch(kernel, shape, arguments));
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative, {}};
  attribute.val.cooperative = true;
  const cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, &attribute, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  if (!stream && this_thread().defaults_to_own_stream) stream = cudaStreamPerThread;
  this_thread().calls.push_back({{grid, block, shared_bytes}, stream, {}});
  return 0;
}

extern "C" cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                  cudaStream_t* stream) {
  std::vector<PendingCall>& calls = this_thread().calls;
  const bool is_configured = !calls.empty();
  // A kernel called as a plain function gets an empty grid, which its launch refuses.
  const LaunchShape shape = is_configured ? calls.back().shape : LaunchShape{0, 0, 0};
  *grid = shape.grid;
  *block = shape.block;
  *shared_bytes = shape.shared_bytes;
  *stream = is_configured ? calls.back().stream : nullptr;
  if (!is_configured) return cudaErrorMissingConfiguration;
  calls.pop_back();
  return cudaSuccess;
}

cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  return cudaError_t(__cudaPushCallConfiguration(grid, block, shared_bytes, stream));
}

void PendingCall::set_argument(const void* argument, size_t size, size_t offset) {
  require(argument && checked_sum(offset, size) <= kMaxParameterBytes);
  parameters.resize(std::max(parameters.size(), offset + size));
  memcpy(&parameters[offset], argument, size);
}

cudaError_t cudaSetupArgument(const void* argument, size_t size, size_t offset) {
  return api([&] {
    require(!this_thread().calls.empty(), cudaErrorMissingConfiguration);
    this_thread().calls.back().set_argument(argument, size, offset);
  });
}

cudaError_t cudaLaunch(const void* kernel) {
  return api([&] {
    std::vector<PendingCall>& calls = this_thread().calls;
    require(!calls.empty(), cudaErrorMissingConfiguration);
    const PendingCall call = std::move(calls.back());
    calls.pop_back();
    submit(find_stream(call.stream), Launch(kernel, call.shape, call.parameters));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* handle) {
  return api([&] {
    device_count();
    const Function& function = *find_function(handle);
    output(attributes) = {};
    attributes->sharedSizeBytes = function.kernel().static_shared_bytes;
    attributes->maxThreadsPerBlock = thread_limit(function.kernel());
    // OpenCL does not tell. This is the most that still lets a processor fill up.
    attributes->numRegs = 32;
    const int built_for = function.module->bundle.architecture;
    attributes->ptxVersion = built_for ? built_for : kDefaultArchitecture;
    attributes->binaryVersion = reported_architecture();
    attributes->maxDynamicSharedSizeBytes = function.dynamic_shared_limit();
    attributes->preferredShmemCarveout = function.carveout;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api([&] {
    Function& function = *find_function(kernel);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && function.kernel().static_shared_bytes + value <= shared_bytes_limit());
      function.max_dynamic_shared = value;
    } else {
      require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 &&
              value <= 100);
      function.carveout = value;
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache) {
  return api([&] { find_function(kernel); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig) {
  return api([&] { find_function(kernel); });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return api([&] {
    find_function(kernel);
    output(function) = static_cast<cudaFunction_t>(const_cast<void*>(kernel));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size, size_t shared_bytes) {
  return api([&] {
    require(block_size > 0);
    output(blocks) = promise_blocks(*find_function(kernel), block_size, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int block_size,
                                                                   size_t shared_bytes, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size, shared_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel,
                                                      int blocks, int block_size) {
  return api([&] {
    const Function& function = *find_function(kernel);
    require(blocks > 0 && block_size > 0 &&
            promise_blocks(function, block_size, 0) >= size_t(blocks));
    size_t bytes = function.dynamic_shared_limit();
    while (promise_blocks(function, block_size, bytes) < size_t(blocks))
      bytes -= std::min(bytes, kAlignment);
    output(shared_bytes) = bytes;
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int*, const void*, const cudaLaunchConfig_t*) {
  return record_error(cudaErrorNotSupported);
}

// `shared_bytes` is the user's code, and so runs outside the lock.
cudaError_t coclpyBestBlockSize(int* min_grid_size, int* block_size, const void* kernel,
                                size_t (*shared_bytes)(void*, int), void* context, int limit) {
  int largest = 0, processors = 0;
  cudaError_t error = api([&] {
    require(limit >= 0);
    output(min_grid_size) = output(block_size) = 0;
    // A block that fits one work-group needs no emulation.
    const size_t group = std::max(capabilities_of(this_thread().device).max_work_group, kWarpSize);
    largest = std::min({thread_limit(find_function(kernel)->kernel()), group,
                        limit ? size_t(limit) : kMaxBlockThreads});
    processors = properties_of(this_thread().device).multiProcessorCount;
  });
  int most_threads = 0;
  for (int size = largest; size > 0 && !error; size = (size - 1) / kWarpSize * kWarpSize) {
    int blocks = 0;
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size,
                                                          shared_bytes(context, size));
    if (blocks * size <= most_threads) continue;
    most_threads = blocks * size;
    *block_size = size;
    *min_grid_size = blocks * processors;
  }
  return error;
}
