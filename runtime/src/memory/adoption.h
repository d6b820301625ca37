// Contexts and buffers that other OpenCL code owns, and how kernels reach such buffers.
//
// An adopted context is a device past those that CUDA counts. It has plain buffers, and each
// adopted one is an allocation at an address that it keeps for life.
#pragma once

#include <set>

#include "opencl/capabilities.h"
#include "memory/loan.h"
#include "streams/stream.h"

namespace COCLPY_INTERNAL coclpy {

struct AdoptedBuffer {
  std::unique_ptr<Slab> slab;
  bool is_padded;  // Its owner leaves its last bytes unused.
  bool is_read_only;
};

struct Adoption {
  Capabilities capabilities;
  cl::Context context;
  bool takes_buffers_as_pointers;
  std::map<Address, AdoptedBuffer> buffers = {};
  std::set<Address> published = {};  // Buffers whose addresses may be in device memory.
};

// `address` is zero, or that of an adopted buffer which this one replaces.
Address adopt_buffer(Device& device, cl::Buffer buffer, size_t size, bool is_padded,
                     bool is_read_only, Address address);
void forget_buffer(Address address);

// The events of a launch's commands, in order.
struct CommandSpan {
  cl::Event only = nullptr;  // From a replay, for the caller to release.
  std::vector<Marker> several;
};

// What a launch tells about its use of adopted buffers.
struct AdoptedUse {
  bool shares_addresses = false;  // It reads or writes addresses as data.
  bool takes_addresses = false;   // It turns pointers into numbers.
  std::vector<Address> reached = {};  // Addresses that may be hidden in its parameters.
  CommandSpan* commands = nullptr;
};

// The adopted buffers that one launch can reach.
class Reach {
 public:
  Reach(Stream& stream, const AdoptedUse& use) : stream_(stream), use_(use) {}

  // The buffer that starts at `address`, or null.
  cl::Buffer buffer_at(Address address) const;
  // Whether each of `addresses` can be passed as such a buffer, which needs no slabs.
  bool is_direct(const std::vector<Address>& addresses) const;
  // At most `room` of them. Neighbours share a copy if they must.
  std::vector<Window> open_windows(const std::vector<Address>& addresses, bool follows_pointers,
                                   size_t room);
  bool has_copies() const { return !copied_.empty(); }
  void copy_in() const;
  void copy_back() const;

 private:
  struct Part {
    const AdoptedBuffer* adopted;
    Window joined;
  };

  Window join(const AdoptedBuffer* const* first, const AdoptedBuffer* const* last);

  Stream& stream_;
  const AdoptedUse& use_;
  std::vector<Part> copied_;
  std::vector<std::shared_ptr<_cl_mem>> joined_;
};

}  // namespace coclpy
