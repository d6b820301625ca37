// Failures, messages and small helpers that every part of the runtime uses.
#pragma once

#include <driver_types.h>

#include <cfenv>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "opencl/opencl.h"

// Only the API is exported, so copies of the runtime from different releases never mix their code.
#define COCLPY_INTERNAL __attribute__((visibility("hidden")))

namespace COCLPY_INTERNAL coclpy {

using Address = uintptr_t;

constexpr size_t kKiB = 1024, kMiB = 1024 * kKiB;

// Thrown inside the runtime, and turned into a return value at the API's edge.
struct Failure {
  cudaError_t code;
};

[[noreturn]] void fail(cudaError_t code);

// Explains the failure on stderr first, for errors whose code alone would not tell the cause.
[[noreturn]] __attribute__((format(printf, 2, 3))) void fail(cudaError_t code, const char* format,
                                                             ...);

// Sends this thread's explanations to `text` instead, or with null to stderr again.
void explain_failures_in(std::string* text);

// Writes a line to stderr, unless it repeats a recent one.
__attribute__((format(printf, 1, 2))) void notice(const char* format, ...);

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) fail(code);
}

// Every OpenCL status that we cannot recover from passes through here.
void check(cl::Status status, const char* action);

// The place that an API call writes its result to.
template <class T>
T& output(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// The value of an environment variable, empty if it is not set.
std::string_view setting(const char* name);

std::vector<std::string> split(std::string_view text, char separator);  // Drops empty parts.
std::string lower_case(std::string text);
std::string json_text(std::string_view text);
uint64_t hash_bytes(std::string_view bytes);
std::string hexadecimal(uint64_t value);

size_t checked_product(size_t a, size_t b, cudaError_t overflow = cudaErrorInvalidValue);
size_t checked_sum(size_t a, size_t b);

constexpr size_t divide_up(size_t value, size_t step) { return (value + step - 1) / step; }
constexpr size_t round_up(size_t value, size_t step) { return divide_up(value, step) * step; }

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline char* pointer_to(Address address) { return reinterpret_cast<char*>(address); }

template <class Container, class Predicate>
void erase_if(Container& items, Predicate is_unwanted) {
  for (auto item = items.begin(); item != items.end();)
    item = is_unwanted(*item) ? items.erase(item) : ++item;
}

// A base for objects that own something outside the process's heap.
struct Uncopyable {
  Uncopyable() = default;
  Uncopyable(const Uncopyable&) = delete;
  Uncopyable& operator=(const Uncopyable&) = delete;
};

// Calls a function at the end of its scope.
struct Finally : Uncopyable {
  explicit Finally(std::function<void()> action) : action(std::move(action)) {}
  ~Finally() { action(); }

  std::function<void()> action;
};

// Sets aside the program's rounding mode and traps, which a driver's own code does not expect.
struct DefaultFloatMode : Uncopyable {
  DefaultFloatMode() { fegetenv(&programs), fesetenv(FE_DFL_ENV); }
  ~DefaultFloatMode() { fesetenv(&programs); }

  fenv_t programs;
};

}  // namespace coclpy
