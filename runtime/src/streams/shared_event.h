// An event that several processes record and wait for. Host tasks keep its state in a shared file.
#pragma once

#include <atomic>

#include "os/shared_file.h"
#include "streams/stream.h"

namespace COCLPY_INTERNAL coclpy {

class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
 public:
  static std::shared_ptr<SharedEvent> create();
  explicit SharedEvent(std::shared_ptr<os::SharedFile> file);

  void record(Stream& stream);
  // Makes the stream wait for the latest record.
  void await(Stream& stream);
  uint64_t latest() const { return state_->records; }
  // A record also ends with the process that made it.
  bool has_ended(uint64_t record) const;
  void wait(uint64_t record) const;

  const std::shared_ptr<os::SharedFile> file;

 private:
  // Records in two streams end in any order, so each has a place.
  static constexpr size_t kPlaces = 4096;
  struct State {
    std::atomic<uint64_t> records;
    struct {
      std::atomic<uint64_t> ended;
      std::atomic<int32_t> process;
    } places[kPlaces];
  };

  std::shared_ptr<State> state_;
};

}  // namespace coclpy
