// Formats a kernel's printf on the host. The record is the kernel's to get wrong, so nothing in
// it is trusted: each conversion is rebuilt from parts that we have checked.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "launch/reports.h"

namespace coclpy {
namespace {

constexpr int kWidestField = 1 << 20;

class RecordFormatter {
 public:
  explicit RecordFormatter(std::string_view payload) : arguments_(payload), format_(next_text()) {}

  std::string run() {
    while (!format_.empty()) {
      output_ += take(format_.find('%'));
      if (!format_.empty()) convert();
    }
    return std::move(output_);
  }

 private:
  std::string_view take(size_t length) {
    const std::string_view taken = format_.substr(0, length);
    format_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_any(const char* letters) {
    return take(format_.find_first_not_of(letters));
  }

  bool skip(char letter) { return !format_.empty() && format_[0] == letter && !take(1).empty(); }

  std::string_view next_text() {
    const std::string_view text = arguments_.substr(0, arguments_.find('\0'));
    arguments_.remove_prefix(std::min(round_up(text.size() + 1, 8), arguments_.size()));
    return text;
  }

  template <class T>
  T next() {
    T value = 0;
    if (arguments_.size() >= 8) memcpy(&value, arguments_.data(), sizeof value);
    arguments_.remove_prefix(std::min<size_t>(8, arguments_.size()));
    return value;
  }

  int width() {
    if (skip('*')) return std::clamp(next<int>(), -kWidestField, kWidestField);
    int value = 0;
    for (char digit : take_any("0123456789"))
      value = std::min(value * 10 + (digit - '0'), kWidestField);
    return value;
  }

  void convert() {
    const char* start = take(1).data();
    const std::string flags = "%" + std::string(take_any("-+ #0")) + "*.*";
    width_ = width();
    precision_ = skip('.') ? width() : -1;
    const std::string_view length = take_any("hlLjzt");
    const char kind = format_.empty() ? '\0' : take(1)[0];
    const bool is_wide = !length.empty() && length[0] != 'h';
    const char* narrowing = length == "hh" ? "hh" : length == "h" ? "h" : "";
    const auto is_among = [&](std::string_view kinds) { return kinds.find(kind) != kinds.npos; };

    if (kind == '%')
      output_ += '%';
    else if (is_among("diouxX") && is_wide)
      print(flags + "ll" + kind, next<long long>());
    else if (is_among("diouxX"))
      print(flags + narrowing + kind, next<int>());
    else if (is_among("aAeEfFgG"))
      print(flags + kind, next<double>());
    else if (kind == 'c')
      print(flags + kind, next<int>());
    else if (kind == 'p')
      print(flags + kind, pointer_to(next<Address>()));
    else if (kind == 's')
      print(flags + kind, std::string(next_text()).c_str());
    else if (kind == 'n')
      next<Address>();
    else
      output_.append(start, format_.data());
  }

  template <class T>
  void print(const std::string& conversion, T value) {
    const int size = snprintf(nullptr, 0, conversion.c_str(), width_, precision_, value);
    if (size <= 0) return;
    output_.resize(output_.size() + size);
    snprintf(&output_[output_.size() - size], size + 1, conversion.c_str(), width_, precision_,
             value);
  }

  std::string_view arguments_, format_;
  std::string output_;
  int width_ = 0, precision_ = -1;
};

}  // namespace

std::string format_record(std::string_view payload) { return RecordFormatter(payload).run(); }

}  // namespace coclpy
