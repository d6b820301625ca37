// Allocations, and the few large slabs of memory that they are carved from.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {

struct ArrayImage;
struct Device;
struct ImageTexture;
struct MemoryPool;
class SharedPages;
class Stream;

constexpr size_t kAlignment = 256;
constexpr size_t kMaxSlabArguments = 12;
// Addresses just outside a slab must not belong to anything else.
constexpr size_t kGuardBytes = 64 * kKiB;

// Slabs differ by who can reach them.
enum class Space { Device, Managed, Pinned };

enum class Backing {
  Driver,    // A buffer, shared virtual memory or unified shared memory.
  ZeroCopy,  // Host memory that the driver has mapped for kernels, at the same address.
  Pages,     // Host memory that the driver knows nothing of.
};

// One large allocation, and which parts of it are free.
class Slab : Uncopyable {
 public:
  // Null if there is no room. An exclusive slab is exactly one allocation.
  // It takes the addresses from `place` on, if that is given.
  static std::unique_ptr<Slab> create(Device& device, Space space, size_t size, bool is_exclusive,
                                      Address place = 0);
  // An exclusive one that has a mirror. Its margins keep a pointer that was moved outside the
  // array, as for a halo, from seeming to belong to a neighbour.
  static std::unique_ptr<Slab> create_mirrored(Device& device, size_t array_size);
  // An exclusive one, over pages that `owner` keeps mapped.
  static std::unique_ptr<Slab> over_pages(Device& device, Address base, size_t size,
                                          std::shared_ptr<void> owner);
  // Stands for a buffer that other OpenCL code owns.
  Slab(Device& device, cl::Buffer adopted, Address base, size_t size)
      : Slab(device, Space::Device, size, true) {
    this->base = storage = base, buffer_ = adopted, is_adopted_ = true;
  }
  ~Slab();

  Address take(size_t block_size);  // Zero if nothing fits.
  void give_back(Address block, size_t block_size);
  bool is_empty() const { return used_ == 0; }

  // With addresses this is laid over the slab at first use. Null if none can stand for the slab.
  cl::Buffer buffer();
  cl::Buffer buffer_object() const { return buffer_; }

  Device& device;
  const Space space;
  const size_t size;
  const bool is_exclusive;
  Backing backing = Backing::Driver;
  Address base = 0;
  // Where the driver has it. That is not `base` in a range which the program reserved and mapped.
  Address storage = 0;

  // A plain buffer, even on a device that has addresses.
  bool is_plain_buffer = false;
  std::shared_ptr<SharedPages> exported;
  std::shared_ptr<void> imported;  // Set if other addresses may lead to the same bytes.

  // Whether kernels must translate its addresses.
  bool is_displaced() const { return base != storage || is_plain_buffer; }
  char* stored(Address address) const { return pointer_to(address - base + storage); }

 private:
  Slab(Device& device, Space space, size_t size, bool is_exclusive)
      : device(device), space(space), size(size), is_exclusive(is_exclusive) {}
  void acquire();
  void acquire_pages();
  void acquire_buffer();
  void acquire_zero_copy();
  void add_gap(Address start, size_t length);
  void remove_gap(std::map<Address, size_t>::iterator gap);

  cl::Buffer buffer_ = nullptr;
  bool is_adopted_ = false, is_mirrored_ = false;
  size_t used_ = 0;
  std::map<Address, size_t> gaps_;
  std::map<std::pair<size_t, Address>, bool> gaps_by_length_;
};

enum class MemoryKind {
  Internal,  // The runtime's own device memory, variables included.
  Device,
  Managed,
  Pinned,
  Registered,
};

// A small variable's contents, for as long as the host has seen every write to it.
struct KnownBytes {
  std::string bytes;
  uint64_t revision = 1;
};
constexpr size_t kMostKnownBytes = 16 * kKiB;

struct Allocation {
  Address address;
  size_t size;
  MemoryKind kind;
  Device* device;
  Slab* slab = nullptr;  // Null for registered memory.
  unsigned flags = 0;
  bool is_variable = false;  // Or anything else that cudaFree must refuse.
  bool is_opened = false;  // From the handle that another process gave.
  bool is_freed = false;   // A stream or a graph still has to give it back.
  bool is_graphs = false;  // A graph's node allocated it, and will again at each launch.
  std::shared_ptr<MemoryPool> pool = {};
  CUctx_st* context = nullptr;
  uint64_t id = 0;
  std::shared_ptr<KnownBytes> known = {};
  std::shared_ptr<ArrayImage> image = {};      // If it is a CUDA array's storage.
  std::shared_ptr<ImageTexture> texture = {};  // If it is a texture object's record.

  bool is_on_device() const { return kind == MemoryKind::Internal || kind == MemoryKind::Device; }
  bool is_drivers() const { return slab && slab->backing == Backing::Driver; }
  Address end() const { return address + size; }
};

// The slabs of one device.
class Heap : Uncopyable {
 public:
  explicit Heap(Device& device) : device_(device) {}

  // Sets the slab of `allocation` and its address, unless it has one, or tells that there is no room.
  bool place(Allocation& allocation);
  void place_in(std::unique_ptr<Slab> slab, Allocation& allocation);
  void remove(const Allocation& allocation);
  Slab* find(Address address) const;
  // A slab for a mirror, if there is much to spare. It is wanted back when memory runs short.
  Slab* lend_slab(size_t size);
  void take_back(Slab& slab);
  size_t available_bytes() const;
  void release_spare_slabs();

  const std::vector<std::unique_ptr<Slab>>& slabs() const { return slabs_; }
  // Changes whenever `slabs` does.
  uint64_t generation() const { return generation_; }

 private:
  Slab* add_slab(Space space, size_t size, bool is_exclusive, Address place = 0);
  Slab* keep(std::unique_ptr<Slab> slab);
  Slab* grow(Space space, size_t block_size);
  size_t reserved_bytes(Space space) const;
  bool wants_own_slab(const Allocation& allocation) const;
  // Keeps the latest that fit in `spare_bytes`, and tells whether any went.
  bool release_empty_slabs(Space space, size_t spare_bytes);

  Device& device_;
  std::vector<std::unique_ptr<Slab>> slabs_;
  size_t used_ = 0;  // Of the device's own memory.
  uint64_t generation_ = 1;
};

// Adds one that has its place to the table.
Allocation& enter_allocation(Allocation allocation);
// Null if there is no room. It never lets go of the runtime's lock.
Allocation* try_allocate(Device& device, MemoryKind kind, size_t size, unsigned flags = 0);
Allocation& allocate(Device& device, MemoryKind kind, size_t size, unsigned flags = 0);
Allocation& register_host_memory(Device& device, Address address, size_t size);
// The device must have finished with it.
void release(Allocation& allocation);
void release_all(Device& device);

Allocation* find_allocation(Address address);
// As `find_allocation`, and the `size` bytes from `address` must lie inside what it finds.
Allocation* find_range(Address address, size_t size);

// Whether kernels on `device` use the very bytes that the host sees.
bool is_coherent(const Allocation& allocation, const Device& device);

}  // namespace coclpy
