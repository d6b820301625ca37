// The calls with which a program that has OpenCL objects of its own launches kernels on them.
// coclpy/native/calls.py makes them.
#include <algorithm>
#include <utility>

#include "api/embedding.h"
#include "api/properties.h"
#include "streams/operation.h"

using namespace coclpy;

namespace {

thread_local std::string explanation;
thread_local cudaError_t launch_error;

Device& adopted_device(int ordinal) { return *runtime().devices.at(ordinal); }

// Work in the stream's own queue comes first anyway.
void wait_for(Stream& stream, const cl::Event* events) {
  const cl::Api& api = stream.device.api;
  for (; events && *events; ++events) {
    cl::Queue queue = nullptr;
    api.GetEventInfo(*events, cl::kEventQueue, sizeof queue, &queue, nullptr);
    if (stream.handle() == queue) continue;
    api.RetainEvent(*events);
    stream.wait_on_device(Marker(api, *events));
  }
}

cl::Event hand_over(const Stream& stream, cl::Event event) {
  stream.device.api.RetainEvent(event);
  return event;
}

}  // namespace

cudaError_t coclpy::enter_explained(void (*body)(void*), void* context) {
  explanation.clear();
  explain_failures_in(&explanation);
  const cudaError_t error = enter_api(body, context);
  explain_failures_in(nullptr);
  return error;
}

extern "C" {

// Why this thread's last call here failed, if its error alone does not tell.
const char* coclpyExplanation() { return explanation.c_str(); }

cudaError_t coclpyAdoptContext(int* ordinal, cl::Platform platform, cl::Device id,
                               cl::Context context) {
  return explained([&] {
    Runtime& state = runtime();
    start_discovery();
    const Capabilities found = describe_adopted(platform, id);
    auto adoption = std::make_unique<Adoption>(Adoption{found, context, found.has_addresses()});
    adoption->capabilities.memory = MemoryModel::Buffers;
    *ordinal = int(state.devices.size());
    state.devices.push_back(
        std::make_unique<Device>(adoption->capabilities, *ordinal, adoption.get()));
    state.devices.back()->reports.kept.emplace();
    adoption.release();  // It lasts as long as the process, like its device.
  });
}

// Makes any device the thread's own, for CUDA's calls that name none. Gives the one before.
int coclpySwapDevice(int ordinal) { return std::exchange(this_thread().device, ordinal); }

cudaError_t coclpyAdoptQueue(cudaStream_t* stream, int ordinal, cl::Queue queue,
                             bool is_out_of_order) {
  return explained([&] {
    Device& device = adopted_device(ordinal);
    device.forget_finished_streams();
    runtime().streams.add(*stream, device.streams.emplace_back(
                                       std::make_shared<Stream>(device, queue, is_out_of_order)));
  });
}

// The caller keeps the buffer alive until it has been forgotten.
cudaError_t coclpyAdoptBuffer(Address* address, int ordinal, cl::Buffer buffer, size_t size,
                              bool is_padded, bool is_read_only) {
  return explained([&] {
    *address =
        adopt_buffer(adopted_device(ordinal), buffer, size, is_padded, is_read_only, *address);
  });
}

// Lets any later kernel that follows pointers reach the buffer.
cudaError_t coclpyPublishBuffer(Address address) {
  return explained(
      [&] { output(find_allocation(address)).device->adoption->published.insert(address); });
}

cudaError_t coclpyForgetBuffer(Address address) {
  return explained([&] { forget_buffer(address); });
}

// Unlike the driver API's calls, these open no device and wait for none.
cudaError_t coclpyLoadModule(void** module, const char* image, size_t size) {
  return explained([&] { *module = add_module(read_bundle(image, size)).get(); });
}

cudaError_t coclpyUnloadModule(void* handle) {
  return explained([&] {
    const std::shared_ptr<Module> module = runtime().modules.get(handle);
    remove_module(*module);
  });
}

// Puts a variable in an adopted buffer, which the caller fills.
cudaError_t coclpyPlaceVariable(void* module, size_t variable, Address address) {
  return explained([&] { runtime().modules.get(module)->adopted_variables[variable] = address; });
}

// The kernel may have all the shared memory that CUDA lets one opt in to.
cudaError_t coclpyGetKernel(const void** handle, void* module_handle, const char* symbol) {
  return explained([&] {
    const std::shared_ptr<Module>& module = runtime().modules.get(module_handle);
    const Kernel& kernel = module->bundle.kernels[module->kernel_numbers.at(symbol)];
    add_function(module, kernel.symbol, *handle = &kernel);
    find_function(&kernel)->max_dynamic_shared = shared_bytes_limit() - kernel.static_shared_bytes;
  });
}

cl::Event coclpyLaunch(const CoclpyLaunch* given, const char* parameters, const cl::Event* after) {
  cl::Event last = nullptr;
  launch_error = explained([&] {
    Stream& stream = find_stream(given->stream);
    Launch launch(given->kernel, {given->grid, given->block, given->shared_bytes},
                  {parameters, given->parameter_bytes});
    launch.adopted = {given->shares_addresses, given->takes_addresses};
    for (const Address* each = given->reached; each && *each; ++each)
      launch.adopted.reached.push_back(*each);
    if (stream.capture) return submit(stream, std::move(launch));
    CommandSpan commands;
    launch.adopted.commands = &commands;
    wait_for(stream, after);
    run(stream, launch);
    const cl::Event only = commands.only;
    if (given->first_event)
      *given->first_event = hand_over(stream, only ? only : commands.several.front().event());
    last = only ? only : hand_over(stream, commands.several.back().event());
  });
  return last;
}

cudaError_t coclpyLaunchError() { return launch_error; }

// Waits for the kernels that report, and gives the error that they raised, which does not stick.
// Their stdout and stderr are in `texts` and `sizes` until the thread's next such call.
cudaError_t coclpyTakeReports(int ordinal, cudaError_t* raised, const char* texts[2],
                              size_t sizes[2]) {
  static thread_local Transcript taken;
  return explained([&] {
    Reports& reports = adopted_device(ordinal).reports;
    reports.wait_and_drain();
    taken = std::exchange(*reports.kept, {});
    *raised = taken.error;
    for (int i = 0; i < 2; ++i) texts[i] = taken.texts[i].data(), sizes[i] = taken.texts[i].size();
  });
}

}  // extern "C"
