// Copies and fills, of memory and of symbols.
#include <algorithm>

#include "streams/operation.h"

using namespace coclpy;

namespace {

template <class Make>
cudaError_t perform_call(OptionalStream stream, Make make) {
  return api([&] {
    find_stream(stream.value_or(cudaStreamLegacy));  // Its errors come before those of arguments.
    perform(stream, make());
  });
}

cudaError_t copy_rows(OptionalStream stream, void* to, size_t to_pitch, const void* from,
                      size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return perform_call(stream, [&] {
    require(height == 0 || width <= std::min(to_pitch, from_pitch), cudaErrorInvalidPitchValue);
    return Copy({address_of(to), to_pitch, 0}, {address_of(from), from_pitch, 0},
                {width, height, 1}, kind);
  });
}

cudaError_t copy_volume(OptionalStream stream, const cudaMemcpy3DParms* parameters) {
  return perform_call(stream, [&] { return Copy(output(parameters)); });
}

cudaError_t copy_to_peer(OptionalStream stream, void* to, int to_device, const void* from,
                         int from_device, size_t size) {
  return perform_call(stream, [&] {
    capabilities_of(to_device);
    capabilities_of(from_device);
    return Copy(to, from, size, cudaMemcpyDeviceToDevice);
  });
}

cudaError_t fill_volume(OptionalStream stream, cudaPitchedPtr to, int value, cudaExtent extent) {
  return perform_call(stream, [&] {
    return Fill({address_of(to.ptr), to.pitch, checked_product(to.pitch, to.ysize)}, extent, value);
  });
}

struct SymbolPlace {
  Address address;
  size_t size;
};

SymbolPlace find_symbol(const void* symbol) {
  // Host code names a managed variable by its own address.
  const Allocation* managed = find_allocation(address_of(symbol));
  if (managed && managed->is_variable && managed->kind == MemoryKind::Managed)
    return {address_of(symbol), managed->address + managed->size - address_of(symbol)};
  const auto found = runtime().symbols.find(symbol);
  require(found != runtime().symbols.end(), cudaErrorInvalidSymbol);
  // Host code reaches managed variables through here, and must do so after a kernel has failed.
  return {symbol_address(open_device(this_thread().device), symbol, found->second),
          found->second.definition().size};
}

void* symbol_range(const void* symbol, size_t offset, size_t size) {
  const SymbolPlace place = find_symbol(symbol);
  require(offset <= place.size && size <= place.size - offset);
  return pointer_to(place.address + offset);
}

cudaError_t copy_to_symbol(OptionalStream stream, const void* symbol, const void* from, size_t size,
                           size_t offset, cudaMemcpyKind kind) {
  return perform_call(stream, [&] {
    require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost,
            cudaErrorInvalidMemcpyDirection);
    return Copy(symbol_range(symbol, offset, size), from, size, kind);
  });
}

cudaError_t copy_from_symbol(OptionalStream stream, void* to, const void* symbol, size_t size,
                             size_t offset, cudaMemcpyKind kind) {
  return perform_call(stream, [&] {
    require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost,
            cudaErrorInvalidMemcpyDirection);
    return Copy(to, symbol_range(symbol, offset, size), size, kind);
  });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return copy_rows({}, to, size, from, size, size, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_rows(stream, to, size, from, size, size, 1, kind);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows({}, to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(stream, to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_volume({}, copy); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_volume(stream, copy);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t size) {
  return copy_to_peer({}, to, to_device, from, from_device, size);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t size, cudaStream_t stream) {
  return copy_to_peer(stream, to, to_device, from, from_device, size);
}

cudaError_t cudaMemset(void* pointer, int value, size_t size) {
  return cudaMemset2D(pointer, size, value, size, 1);
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t size, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, size, value, size, 1, stream);
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return fill_volume({}, {pointer, pitch, width, height}, value, {width, height, 1});
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_volume(stream, {pointer, pitch, width, height}, value, {width, height, 1});
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return fill_volume({}, pointer, value, extent);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_volume(stream, pointer, value, extent);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  if (const Address managed = runtime().managed_addresses.find(symbol); managed && pointer) {
    *pointer = pointer_to(managed);
    return cudaSuccess;
  }
  return api([&] { output(pointer) = pointer_to(give_out(find_symbol(symbol).address)); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return api([&] { output(size) = find_symbol(symbol).size; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol({}, symbol, from, size, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(stream, symbol, from, size, offset, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol({}, to, symbol, size, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(stream, to, symbol, size, offset, kind);
}
