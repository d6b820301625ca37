#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include "runtime.h"

namespace coclpy {
namespace {

constexpr int kHostSide = 1, kDeviceSide = 2;

std::string microseconds(uint64_t nanoseconds) {
  return std::to_string(nanoseconds) + "e-3";  // No locale puts a comma in this.
}

uint64_t thread_track() { return std::hash<std::thread::id>()(std::this_thread::get_id()) % 1000003; }

}  // namespace

Profile::Profile() {
  const std::string path(setting("COCLPY_PROFILE"));
  if (path.empty()) return;
  if (!(file_ = fopen(path.c_str(), "w"))) {
    notice("cannot write to COCLPY_PROFILE, %s: %s", path.c_str(), strerror(errno));
    return;
  }
  for (int side : {kHostSide, kDeviceSide})
    fprintf(file_, R"(%s{"ph":"M","name":"process_name","pid":%d,"args":{"name":"%s"}})",
            side == kHostSide ? "[" : ",\n", side, side == kHostSide ? "threads" : "streams");
  fflush(file_);
}

uint64_t Profile::now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Profile::add_kernel(const std::string& name, const Stream& stream, Marker launch) {
  add({name, stream.id, now(), {}, std::move(launch)});
}

void Profile::add_transfer(const char* name, const Stream& stream, Marker before, Marker after) {
  add({name, stream.id, now(), std::move(before), std::move(after)});
}

void Profile::add(Work work) {
  std::lock_guard lock(mutex_);
  queued_.push_back(std::move(work));
  write_ended_work();
}

void Profile::add_build(const std::string& name, uint64_t start) {
  if (!is_on()) return;
  std::lock_guard lock(mutex_);
  write('X', "build " + name, kHostSide, thread_track(), start,
        ",\"dur\":" + microseconds(now() - start));
}

uint64_t Profile::annotate(char phase, const char* name, uint64_t range) {
  std::lock_guard lock(mutex_);
  std::string text = name ? name : "";
  if (phase == 'b') open_ranges_[range = ++ranges_] = text;
  if (phase == 'e') text = open_ranges_[range], open_ranges_.erase(range);
  write(phase, text, kHostSide, thread_track(), now(),
        range ? ",\"cat\":\"nvtx\",\"id\":" + std::to_string(range) : "");
  return range;
}

void Profile::write_ended_work() {
  for (; !queued_.empty() && queued_.front().own.has_ended(); queued_.pop_front()) {
    const Work& work = queued_.front();
    const uint64_t start =
        work.before ? work.before.nanoseconds() : work.own.nanoseconds(cl::kProfilingStart);
    const uint64_t length = std::max(work.own.nanoseconds(), start) - start;
    // The moment of enqueueing is known on both clocks.
    const uint64_t on_host = work.enqueued + (start - work.own.nanoseconds(cl::kProfilingQueued));
    write('X', work.name, kDeviceSide, work.stream, on_host, ",\"dur\":" + microseconds(length));
    if (work.before) continue;
    ++kernels_[work.name].launches;
    kernels_[work.name].nanoseconds += length;
  }
}

void Profile::write(char phase, const std::string& name, int side, uint64_t track, uint64_t start,
                    const std::string& more) {
  if (!is_on() || has_finished_) return;
  fprintf(file_, ",\n{\"ph\":\"%c\",\"name\":%s,\"pid\":%d,\"tid\":%s,\"ts\":%s%s}", phase,
          json_text(name).c_str(), side, std::to_string(track).c_str(),
          microseconds(std::max(start, origin_) - origin_).c_str(), more.c_str());
  fflush(file_);  // A crash keeps the trace so far, and a forked child has nothing to write twice.
}

void Profile::finish() {
  std::lock_guard lock(mutex_);
  if (!is_on() || has_finished_) return;
  write_ended_work();
  has_finished_ = true;
  fputs("]\n", file_);
  if (fclose(file_)) notice("cannot write to COCLPY_PROFILE: %s", strerror(errno));
  print_kernels();
}

void Profile::print_kernels() const {
  std::multimap<uint64_t, std::string, std::greater<>> by_time;
  double all = 0;
  for (const auto& [name, total] : kernels_) by_time.emplace(total.nanoseconds, name), all += total.nanoseconds;
  fprintf(stderr, "%6s %12s %10s %12s  %s\n", "share", "total ms", "launches", "mean us", "kernel");
  for (const auto& [time, name] : by_time) {
    const size_t launches = kernels_.at(name).launches;
    fprintf(stderr, "%5.1f%% %12.3f %10zu %12.1f  %.200s\n", 100 * time / std::max(all, 1.0),
            time / 1e6, launches, time / 1e3 / launches, name.c_str());
  }
}

ProfiledTransfer::ProfiledTransfer(const char* name, Stream& stream) : name(name), stream(stream) {
  if (runtime().profile.is_on()) before = stream.mark_now();
}

ProfiledTransfer::~ProfiledTransfer() {
  try {
    if (before) runtime().profile.add_transfer(name, stream, before, stream.mark_now());
  } catch (const Failure&) {
    // The device keeps the error for the next call.
  }
}

}  // namespace coclpy

// What nvToolsExt.h calls.
extern "C" uint64_t coclpyAnnotate(char phase, const char* name, uint64_t range) {
  coclpy::Profile& profile = coclpy::runtime().profile;
  return profile.is_on() ? profile.annotate(phase, name, range) : 0;
}
