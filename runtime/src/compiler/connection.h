// Talks to the compiler, which is a Python process that starts at the first request and then stays.
#pragma once

#include "support.h"

namespace COCLPY_INTERNAL coclpy {

// How device code starts that still has to be linked.
constexpr char kRelocatableMagic[] = "coclpy-relocatable ";

// As in coclpy/rtc/server.py.
enum class CompilerStatus { Done, Failed, BadOption, BadInput, Missing };

struct CompilerAnswer {
  CompilerStatus status;
  std::string log;
  std::vector<std::string> results;
};

// It takes long, so the caller must not hold the runtime's lock. Threads get a process each.
CompilerAnswer ask_compiler(const char* action, const std::vector<std::string>& arguments);

// For the libraries that hand out a text in two calls.
template <class Status>
Status give_size(const std::string* text, size_t* size, Status invalid) {
  if (!text || !size) return invalid;
  return *size = text->size() + 1, Status();
}

template <class Status>
Status give_text(const std::string* text, void* place, Status invalid) {
  if (!text || !place) return invalid;
  return static_cast<char*>(place)[text->copy(static_cast<char*>(place), text->size())] = 0,
                                                                         Status();
}

}  // namespace coclpy
