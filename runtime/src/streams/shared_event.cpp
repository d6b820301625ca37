#include "streams/shared_event.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "memory/sharing.h"
#include "runtime.h"

namespace coclpy {

std::shared_ptr<SharedEvent> SharedEvent::create() {
  return std::make_shared<SharedEvent>(os::SharedFile::create(sizeof(State)));
}

SharedEvent::SharedEvent(std::shared_ptr<os::SharedFile> opened) : file(require_file(std::move(opened))) {
  require(file->size() == sizeof(State));
  state_ = std::static_pointer_cast<State>(file->view(0, sizeof(State)));
  require(state_ != nullptr, cudaErrorMapBufferObjectFailed);
}

void SharedEvent::record(Stream& stream) {
  const uint64_t record = ++state_->records;
  if (record > kPlaces) stream.device.without_lock([&] { wait(record - kPlaces); });
  auto& place = state_->places[record % kPlaces];
  place.process = os::own_process();
  stream.enqueue_call([kept = state_, &place, record] { place.process = 0, place.ended = record; });
}

void SharedEvent::await(Stream& stream) {
  if (const uint64_t record = latest(); !has_ended(record))
    stream.enqueue_call([kept = shared_from_this(), record] { kept->wait(record); });
}

bool SharedEvent::has_ended(uint64_t record) const {
  const auto& place = state_->places[record % kPlaces];
  const int32_t process = place.process;
  return place.ended >= record || (process && !os::is_running(process));
}

void SharedEvent::wait(uint64_t record) const {
  for (int pause = 10; !has_ended(record); pause = std::min(2 * pause, 1000))
    std::this_thread::sleep_for(std::chrono::microseconds(pause));
}

}  // namespace coclpy
