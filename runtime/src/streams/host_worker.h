// The thread that runs one stream's host functions.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "streams/stream.h"

namespace COCLPY_INTERNAL coclpy {

// Runs `task` as CUDA runs a callback: any CUDA call that it makes is refused.
void run_host_task(HostTask& task, cudaError_t status);

class HostWorker : Uncopyable {
 public:
  explicit HostWorker(const cl::Api& api) : api_(api), thread_([this] { work(); }) {}
  ~HostWorker();

  // Runs `task` once `start` completes, and then completes the user event `done`.
  void add(Marker start, std::unique_ptr<HostTask> task, Marker done);
  bool is_busy();

 private:
  struct Job {
    Marker start;
    std::unique_ptr<HostTask> task;
    Marker done;
  };

  void work();

  const cl::Api& api_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Job> jobs_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace coclpy
