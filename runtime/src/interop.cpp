#include "coclpy/interop.h"

#include "operation.h"
#include "transfer.h"

using namespace coclpy;

namespace {

struct LibraryWork : OperationOf<cudaGraphNodeTypeKernel> {
  void enqueue(Stream& stream) const override {
    Loan loan(stream);
    std::vector<CoclpyBuffer> placed = buffers;
    for (CoclpyBuffer& each : placed) each = place(each.pointer, loan, stream.device);
    loan.run([&] {
      const cudaError_t error = work(stream.queue(), placed.data(), context.data());
      require(error == cudaSuccess, error);
    });
  }

  static CoclpyBuffer place(const void* pointer, Loan& loan, Device& device) {
    if (!pointer) return {};
    const Address address = loan.borrow(address_of(pointer));
    const Allocation* allocation = find_allocation(address);
    require(allocation && allocation->slab);
    Slab& slab = *allocation->slab;
    if (!slab.buffer())
      fail(cudaErrorNotSupported, "%s cannot make a buffer of %zu MiB for a library",
           device.capabilities.name.c_str(), slab.size / kMiB);
    return {pointer, slab.buffer(), address - slab.base};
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
