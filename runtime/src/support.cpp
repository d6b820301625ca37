#include "support.h"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace coclpy {
namespace {

thread_local std::string* explanation_place;

void write_notice(const char* format, va_list arguments, std::string* instead = nullptr) {
  va_list again;
  va_copy(again, arguments);
  std::string line(vsnprintf(nullptr, 0, format, again), '\0');
  va_end(again);
  vsnprintf(line.data(), line.size() + 1, format, arguments);
  if (instead) return instead->swap(line);

  // A launch that fails in a loop would otherwise bury the program's own output.
  static std::atomic<uint64_t> recent[256];
  const uint64_t hash = hash_bytes(line);
  if (recent[hash % 256].exchange(hash) != hash) fprintf(stderr, "coclpy: %s\n", line.c_str());
}

}  // namespace

void fail(cudaError_t code) { throw Failure{code}; }

void fail(cudaError_t code, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_notice(format, arguments, explanation_place);
  va_end(arguments);
  fail(code);
}

void explain_failures_in(std::string* text) { explanation_place = text; }

void notice(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_notice(format, arguments);
  va_end(arguments);
}

void check(cl::Status status, const char* action) {
  if (status == cl::kSuccess) return;
  const bool is_memory = status == cl::kAllocationFailure || status == cl::kOutOfHostMemory;
  fail(is_memory ? cudaErrorMemoryAllocation : cudaErrorUnknown,
       "the OpenCL driver could not %s (error %d)", action, status);
}

std::string_view setting(const char* name) {
  const char* value = getenv(name);
  return value ? value : "";
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const size_t length = std::min(text.find(separator), text.size());
    if (length) parts.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return parts;
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = char(tolower(static_cast<unsigned char>(letter)));
  return text;
}

// FNV-1a.
uint64_t hash_bytes(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

std::string hexadecimal(uint64_t value) {
  char digits[17];
  snprintf(digits, sizeof digits, "%016llx", static_cast<unsigned long long>(value));
  return digits;
}

std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (unsigned char letter : text)
    if (letter < ' ' || letter == '"' || letter == '\\')
      quoted += "\\u" + hexadecimal(letter).substr(12);
    else
      quoted += char(letter);
  return quoted + '"';
}

size_t checked_product(size_t a, size_t b, cudaError_t overflow) {
  size_t product;
  require(!__builtin_mul_overflow(a, b, &product), overflow);
  return product;
}

size_t checked_sum(size_t a, size_t b) {
  require(a <= SIZE_MAX - b);
  return a + b;
}

}  // namespace coclpy
