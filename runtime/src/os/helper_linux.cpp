#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "os/system.h"

namespace coclpy::os {

Helper::Helper(const std::vector<std::string>& command) : parent_(getpid()) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return;
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  pid_t process;
  if (!posix_spawn(&process, words[0], &files, nullptr, words.data(), environ)) process_ = process;
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  channel_ = ends[0];
}

Helper::~Helper() {
  close(channel_);
  if (process_ && parent_ == getpid()) waitpid(process_, nullptr, WNOHANG);
}

bool Helper::is_usable() const {
  pollfd ended = {int(channel_), POLLIN, 0};
  return parent_ == getpid() && poll(&ended, 1, 0) == 0;
}

bool Helper::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(channel_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(sent);
  }
  return true;
}

bool Helper::receive(void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t received = recv(channel_, static_cast<char*>(bytes) + done, size - done, 0);
    if (received == 0 || (received < 0 && errno != EINTR)) return false;
    if (received > 0) done += received;
  }
  return true;
}

}  // namespace coclpy::os
