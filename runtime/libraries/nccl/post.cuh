// Carries messages between ranks: through a mailbox within a process, and over the program's MPI between processes.
#pragma once

#include <dlfcn.h>

#include <cstring>
#include <deque>
#include <list>
#include <string>
#include <thread>

#include "../common/exports.cuh"

namespace coclpy::libraries::collectives {

// Open MPI's handles are addresses, and those of MPICH and its kin are numbers. Either fits a word.
class Mpi {
 public:
  using Word = intptr_t;

  static bool is_running() {
    int has_started = 0, has_ended = 0;
    if (dlsym(RTLD_DEFAULT, "MPI_Initialized")) call("MPI_Initialized", &has_started), call("MPI_Finalized", &has_ended);
    return has_started && !has_ended;
  }

  int rank() const {
    int rank;
    return call("MPI_Comm_rank", world_, &rank), rank;
  }

  Word start_sending(const std::string& bytes, int process) const {
    Word request = 0;
    return call("MPI_Isend", bytes.data(), int(bytes.size()), byte_, process, kTag, world_, &request), request;
  }

  bool has_ended(Word& request) const {
    int has_ended, status[kStatusWords];
    return call("MPI_Test", &request, &has_ended, status), has_ended;
  }

  bool try_to_receive(std::string& bytes) const {
    int has_come, size, status[kStatusWords];
    call("MPI_Iprobe", is_open_mpi_ ? -1 : -2, kTag, world_, &has_come, status);
    if (!has_come) return false;
    call("MPI_Get_count", status, byte_, &size);
    bytes.resize(size);
    call("MPI_Recv", bytes.data(), size, byte_, status[is_open_mpi_ ? 0 : 2], kTag, world_, status);
    return true;
  }

 private:
  static constexpr int kTag = 32749, kStatusWords = 16;

  template <typename... Arguments>
  static void call(const char* name, Arguments... arguments) {
    if (reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))(arguments...)) throw ncclSystemError;
  }

  const bool is_open_mpi_ = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
  const Word world_ = is_open_mpi_ ? Word(dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world")) : 0x44000000;
  const Word byte_ = is_open_mpi_ ? Word(dlsym(RTLD_DEFAULT, "ompi_mpi_byte")) : 0x4c00010d;
};

enum class Subject : int64_t { collective, direct, joining, roster };

// Messages with one envelope arrive in order.
struct Envelope {
  uint64_t communicator;
  Subject subject;
  int from, to;

  bool operator<(const Envelope& other) const { return memcmp(this, &other, sizeof other) < 0; }
};

constexpr int kThisProcess = -1;

class Post {
 public:
  static Post& get() {
    static Post& post = *new Post;
    return post;
  }

  // It never waits.
  void send(const Envelope& envelope, std::string bytes, int process) {
    std::lock_guard<std::mutex> turn(mutex_);
    if (process == kThisProcess || process == mpi_.rank()) return arrived_[envelope].push_back(std::move(bytes));
    for (size_t start = 0; start == 0 || start < bytes.size(); start += kPieceBytes) {
      const Heading heading = {envelope, start + kPieceBytes >= bytes.size()};
      auto& [piece, request] = leaving_.emplace_back(std::string(reinterpret_cast<const char*>(&heading), sizeof heading), 0);
      request = mpi_.start_sending(piece.append(bytes, start, kPieceBytes), process);
    }
  }

  std::string receive(const Envelope& envelope) {
    std::string bytes;
    wait_until([&] {
      const auto found = arrived_.find(envelope);
      if (found == arrived_.end()) return false;
      bytes = std::move(found->second.front());
      found->second.pop_front();
      if (found->second.empty()) arrived_.erase(found);
      return true;
    });
    return bytes;
  }

  // MPI moves a message only during its calls, and the program may make no more.
  void finish_sending() { wait_until([&] { return leaving_.empty(); }); }

 private:
  static constexpr size_t kPieceBytes = size_t(1) << 30;

  struct Heading {
    Envelope envelope;
    int64_t is_last;
  };

  template <typename Test>
  void wait_until(Test is_done) {
    for (const bool has_mpi = Mpi::is_running();; std::this_thread::yield()) {
      std::lock_guard<std::mutex> turn(mutex_);
      if (is_done()) return;
      if (has_mpi) exchange();
    }
  }

  void exchange() {
    leaving_.remove_if([&](auto& each) { return mpi_.has_ended(each.second); });
    for (std::string piece; mpi_.try_to_receive(piece);) {
      Heading heading;
      memcpy(&heading, piece.data(), sizeof heading);
      partial_[heading.envelope].append(piece, sizeof heading);
      if (heading.is_last) arrived_[heading.envelope].push_back(std::move(partial_.extract(heading.envelope).mapped()));
    }
  }

  std::mutex mutex_;
  Mpi mpi_;
  std::map<Envelope, std::deque<std::string>> arrived_;
  std::map<Envelope, std::string> partial_;
  std::list<std::pair<std::string, Mpi::Word>> leaving_;
};

}  // namespace coclpy::libraries::collectives
