// Keeps large managed arrays in the device's own memory until the host touches them.
//
// A mirror is device memory that stands for one slab, a chunk at a time. The host's pages of a chunk that
// it holds are hidden, and a touch waits for the kernels that use mirrors. So none is used while
// the device may be waiting for the host: kernels then work on the host's pages, in place.
#pragma once

#include <mutex>
#include <optional>

#include "memory/loan.h"
#include "os/page_watch.h"

namespace COCLPY_INTERNAL coclpy {

struct Mirror {
  Slab& slab;
  char* alias = nullptr;
  Slab* copy = nullptr;  // On the device.
  std::vector<bool> held = {};      // By chunk.
  bool is_used_in_place = false;    // Work that is still queued may use the host's pages.
  unsigned evictions = 0, rest = 0;  // It sits out `rest` more launches.
};

class Mirrors : Uncopyable {
 public:
  explicit Mirrors(Device& device) : device_(device) {}
  ~Mirrors();

  bool is_offered_for(const Allocation& allocation);
  bool is_empty() const { return mirrors_.empty(); }
  void add(Slab& slab);
  void remove(const Slab& slab);

  // Chooses the mirrors of a launch, at most `room`. Its other arrays go back to the host.
  std::vector<Mirror*> choose(const std::vector<Address>& addresses, bool follows_pointers,
                              size_t room);
  // Fills the mirrors, and keeps them so until the work that `enqueue` adds has ended.
  void use(const std::vector<Mirror*>& chosen, Stream& stream, const std::function<void()>& enqueue);
  // For a copy or a fill, which a driver may do behind the back of the page tables.
  void use_in_place(const Allocation* allocation, Address first, size_t size);
  // Waits for the kernels that use mirrors.
  void settle();
  // Gives all of the device's memory back.
  void evict_all();

 private:
  using Lock = std::lock_guard<std::mutex>;

  Mirror* at(Address address);
  bool open(Mirror& mirror);
  void close(Mirror& mirror);
  void evict(Mirror& mirror);
  cl::Status finish_users();
  cl::Status move(Mirror& mirror, size_t first_chunk, size_t end_chunk, bool to_device);
  void on_touch(Address address);

  Device& device_;
  // A touch takes this and never the runtime's lock, which the toucher may hold.
  std::mutex mutex_;
  std::map<Address, Mirror> mirrors_;
  std::vector<cl::Queue> users_;
  cl::Queue queue_ = nullptr;
  bool is_refused_ = false;
  std::optional<os::PageWatch> watch_;
};

}  // namespace coclpy
