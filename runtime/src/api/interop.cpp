#include "coclpy/interop.h"

#include "memory/loan.h"
#include "memory/transfer.h"
#include "streams/operation.h"

using namespace coclpy;

namespace {

struct LibraryWork : OperationOf<cudaGraphNodeTypeKernel> {
  void enqueue(Stream& stream) const override {
    Loan loan(stream);
    for (const CoclpyBuffer& each : buffers)
      if (each.pointer) borrow(address_of(each.pointer), loan, stream.device);
    const std::vector<Window> windows = loan.open_windows(buffers.size());
    std::vector<CoclpyBuffer> placed;
    for (const CoclpyBuffer& each : buffers) placed.push_back(place(each.pointer, windows));
    loan.run([&] {
      const cudaError_t error = work(stream.queue(), placed.data(), context.data());
      require(error == cudaSuccess, error);
    });
  }

  // A library takes only buffers, so memory that has none is lent even if kernels can reach it.
  static void borrow(Address pointer, Loan& loan, Device& device) {
    const Allocation* allocation = find_allocation(pointer);
    require(allocation != nullptr);
    loan.borrow(pointer);
    if (allocation->device == &device && allocation->slab && allocation->slab->buffer()) return;
    const bool fits = allocation->size < device.capabilities.max_allocation / 2;
    require(fits && !allocation->is_on_device(), cudaErrorNotSupported);
    loan.add(*allocation);
  }

  static CoclpyBuffer place(const void* pointer, const std::vector<Window>& windows) {
    if (!pointer) return {};
    const Address address = address_of(pointer);
    const Window* lent = window_at(windows, address);
    const Window window = lent ? *lent : window_of(*find_allocation(address)->slab);
    return {pointer, window.buffer, address - window.first};
  }

  std::vector<CoclpyBuffer> buffers;
  CoclpyWork work;
  std::vector<char> context;
};

}  // namespace

cudaError_t coclpyEnqueue(cudaStream_t stream, const CoclpyBuffer* buffers, size_t count,
                          CoclpyWork work, const void* context, size_t context_size) {
  return api([&] {
    LibraryWork operation;
    operation.buffers.assign(buffers, buffers + count);
    operation.work = work;
    const char* bytes = static_cast<const char*>(context);
    operation.context.assign(bytes, bytes + context_size);
    submit(find_stream(stream), std::move(operation));
  });
}

cudaError_t coclpyHasFloat64(int* has) {
  return api([&] { output(has) = capabilities_of(this_thread().device).has_f64; });
}

cudaError_t coclpyIsCpu(int* is) {
  return api([&] { output(is) = capabilities_of(this_thread().device).warps == WarpMode::Loops; });
}

cudaError_t coclpyGetTensorCores(int* level) {
  return api([&] {
    const Capabilities& device = capabilities_of(this_thread().device);
    output(level) = device.warps == WarpMode::Native && device.ptx_level >= 80 ? device.ptx_level : 0;
  });
}

extern "C" const char* coclpy_embedded_lapack;

const char* coclpyInstalledLapack() { return coclpy_embedded_lapack; }

cudaError_t coclpyRunsOnHost(int* does) {
  return api([&] {
    const Device& device = current_device();
    output(does) = device.reaches_host_memory && device.capabilities.has_addresses() && !device.adoption;
    for (const auto& slab : device.heap.slabs()) *does &= !slab->is_displaced();
  });
}

cudaError_t coclpyInitialise(void* to, const void* from, size_t size) {
  return api([&] {
    const Allocation* allocation = find_range(address_of(to), size);
    require(allocation && from);
    initialise_memory(*allocation->device, address_of(to), size, {static_cast<const char*>(from), size});
  });
}
