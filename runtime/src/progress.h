// Tells a person at a terminal about work that takes long.
#pragma once

#include <future>
#include <thread>

#include "os/system.h"

namespace COCLPY_INTERNAL coclpy {

class Progress : Uncopyable {
 public:
  explicit Progress(const std::string& work) {
    if (os::are_messages_on_a_terminal()) thread_ = std::thread(show, work, done_.get_future());
  }

  ~Progress() {
    done_.set_value();
    if (thread_.joinable()) thread_.join();
  }

 private:
  static void show(const std::string& work, std::future<void> done) {
    int seconds = 0;
    while (done.wait_for(std::chrono::seconds(2)) == std::future_status::timeout)
      fprintf(stderr, "\rcoclpy: %.60s, %d s\033[K", work.c_str(), seconds += 2);
    if (seconds) fputs("\r\033[K", stderr);
  }

  std::promise<void> done_;
  std::thread thread_;
};

}  // namespace coclpy
