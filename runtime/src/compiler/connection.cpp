#include "compiler/connection.h"

#include <filesystem>
#include <memory>
#include <mutex>

#include "os/system.h"

extern "C" const char* coclpy_embedded_python;

namespace coclpy {
namespace {

// A message is a count of texts, and each with its length. A number is 8 bytes.
bool send_message(os::Helper& helper, const std::vector<std::string>& texts) {
  std::string bytes;
  const auto add_number = [&](uint64_t number) {
    bytes.append(reinterpret_cast<char*>(&number), 8);
  };
  add_number(texts.size());
  for (const std::string& text : texts) add_number(text.size()), bytes += text;
  return helper.send(bytes);
}

bool receive_message(os::Helper& helper, std::vector<std::string>& texts) {
  uint64_t number;
  if (!helper.receive(&number, 8)) return false;
  texts.resize(number);
  for (std::string& text : texts) {
    if (!helper.receive(&number, 8)) return false;
    text.resize(number);
    if (!helper.receive(text.data(), number)) return false;
  }
  return true;
}

class IdleCompilers {
 public:
  std::unique_ptr<os::Helper> take() {
    std::lock_guard lock(mutex_);
    erase_if(idle_, [](const auto& helper) { return !helper->is_usable(); });
    if (idle_.empty())
      return std::make_unique<os::Helper>(
          std::vector<std::string>{coclpy_embedded_python, "-P", "-m", "coclpy.rtc"});
    std::unique_ptr<os::Helper> taken = std::move(idle_.back());
    idle_.pop_back();
    return taken;
  }

  void give_back(std::unique_ptr<os::Helper> helper) {
    std::lock_guard lock(mutex_);
    idle_.push_back(std::move(helper));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<os::Helper>> idle_;
};

}  // namespace

CompilerAnswer ask_compiler(const char* action, const std::vector<std::string>& arguments) {
  static IdleCompilers& compilers = *new IdleCompilers;
  std::error_code ignored;
  std::vector<std::string> request = {action, std::filesystem::current_path(ignored).string()},
                           reply;
  request.insert(request.end(), arguments.begin(), arguments.end());
  std::unique_ptr<os::Helper> compiler = compilers.take();
  if (!send_message(*compiler, request) || !receive_message(*compiler, reply) || reply.size() < 2)
    return {CompilerStatus::Missing,
            std::string("compiling at run time needs coclpy, which did not answer in ") +
                coclpy_embedded_python + "; install it there, or link this program again",
            {}};
  compilers.give_back(std::move(compiler));
  return {CompilerStatus(reply[0][0] - '0'), reply[1], {reply.begin() + 2, reply.end()}};
}

}  // namespace coclpy
