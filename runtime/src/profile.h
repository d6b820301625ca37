// COCLPY_PROFILE: a trace that Perfetto opens, and a table of the kernels by time.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "streams/stream.h"

namespace COCLPY_INTERNAL coclpy {

// Events go to the file as they end, so a long run takes flat memory.
class Profile : Uncopyable {
 public:
  Profile();

  bool is_on() const { return file_ != nullptr; }
  static uint64_t now();

  // Call each right after the last marker was enqueued.
  void add_kernel(const std::string& name, const Stream& stream, Marker launch);
  void add_transfer(const char* name, const Stream& stream, Marker before, Marker after);
  void add_build(const std::string& name, uint64_t start);
  // `phase` is a letter of the trace format.
  uint64_t annotate(char phase, const char* name, uint64_t range);
  void finish();

 private:
  struct Work {
    std::string name;
    uint64_t stream, enqueued;
    Marker before, own;  // A kernel has no marker before it, since its own tells both times.
  };
  struct Total {
    uint64_t launches, nanoseconds;
  };

  void add(Work work);
  void write_ended_work();
  void write(char phase, const std::string& name, int side, uint64_t track, uint64_t start,
             const std::string& more);
  void print_kernels() const;

  std::mutex mutex_;
  FILE* file_ = nullptr;
  bool has_finished_ = false;
  uint64_t origin_ = now(), ranges_ = 0;
  std::map<uint64_t, std::string> open_ranges_;  // The end of a range repeats its name.
  std::deque<Work> queued_;
  std::map<std::string, Total> kernels_;
};

// Times the commands that are enqueued while it lives.
struct ProfiledTransfer : Uncopyable {
  ProfiledTransfer(const char* name, Stream& stream);
  ~ProfiledTransfer();

  const char* name;
  Stream& stream;
  Marker before;
};

}  // namespace coclpy
