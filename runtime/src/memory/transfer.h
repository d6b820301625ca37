// The commands that move bytes, for each memory model. None lets go of the runtime's lock.
#pragma once

#include "memory/memory.h"

namespace COCLPY_INTERNAL coclpy {

// Rows of bytes, `pitch` apart.
struct Rows {
  Address address;
  size_t pitch;
  Slab* slab;  // Null for host memory.

  Rows from_row(size_t row) const { return {address + row * pitch, pitch, slab}; }
};

inline Rows host_bytes(const void* host) { return {address_of(host), 0, nullptr}; }

// At least one side is on the stream's device. Host memory must last until the command completes.
void enqueue_copy(Stream& stream, Rows to, Rows from, size_t width, size_t height = 1);
// Repeats the low `element_size` bytes of `value`.
void enqueue_fill(Stream& stream, Rows to, uint32_t value, size_t element_size, size_t width,
                  size_t height = 1);
// Takes its own copy of `bytes`.
void enqueue_upload(Stream& stream, Rows to, std::string_view bytes);

// These two wait for no stream, and are complete when they return.
void initialise_memory(Device& device, Address address, size_t size, std::string_view start);
void read_memory(Device& device, void* to, Address from, size_t size);

}  // namespace coclpy
