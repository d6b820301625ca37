#include "streams/host_worker.h"

#include "runtime.h"

namespace coclpy {

void run_host_task(HostTask& task, cudaError_t status) {
  this_thread().is_in_callback = true;
  task.run(status);
  this_thread().is_in_callback = false;
}

HostWorker::~HostWorker() {
  {
    std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void HostWorker::add(Marker start, std::unique_ptr<HostTask> task, Marker done) {
  std::lock_guard lock(mutex_);
  jobs_.push_back({std::move(start), std::move(task), std::move(done)});
  changed_.notify_one();
}

bool HostWorker::is_busy() {
  std::lock_guard lock(mutex_);
  return !jobs_.empty();
}

void HostWorker::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return is_stopping_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    Job& job = jobs_.front();
    lock.unlock();
    run_host_task(*job.task, job.start.wait() ? cudaErrorLaunchFailure : cudaSuccess);
    lock.lock();
    const Marker done = job.done;
    jobs_.pop_front();
    lock.unlock();
    api_.SetUserEventStatus(done.event(), cl::kComplete);
    lock.lock();
  }
}

}  // namespace coclpy
