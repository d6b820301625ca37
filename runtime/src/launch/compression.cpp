#include "launch/compression.h"

#include <algorithm>
#include <array>
#include <vector>

namespace coclpy {
namespace {

struct BrokenStream {};

void expect_in_stream(bool condition) {
  if (!condition) throw BrokenStream();
}

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const size_t length = text.find_last_not_of('=') + 1;
  expect_in_stream(text.size() == round_up(length, 4));
  std::string bytes;
  uint32_t held = 0, held_count = 0;
  for (char digit : text.substr(0, length)) {
    const size_t value = digits.find(digit);
    expect_in_stream(value != digits.npos);
    held = held << 6 | uint32_t(value);
    if ((held_count += 6) >= 8) bytes += char(held >> (held_count -= 8));
  }
  return bytes;
}

// A canonical Huffman code, from the length of each symbol's code. Length 0 means that it has none.
struct PrefixCode {
  explicit PrefixCode(const std::vector<uint8_t>& lengths) {
    for (size_t length = 1; length < count_of_length.size(); ++length)
      for (size_t symbol = 0; symbol < lengths.size(); ++symbol)
        if (lengths[symbol] == length) {
          symbols.push_back(symbol);
          ++count_of_length[length];
        }
  }

  std::array<size_t, 16> count_of_length{};
  std::vector<size_t> symbols;
};

class Inflater {
 public:
  explicit Inflater(std::string input) : input_(std::move(input)) {}

  std::string run() {
    for (bool is_last = false; !is_last;) {
      is_last = bits(1);
      switch (bits(2)) {
        case 0: stored_block(); break;
        case 1: block_with_fixed_codes(); break;
        case 2: block_with_own_codes(); break;
        default: throw BrokenStream();
      }
    }
    return std::move(output_);
  }

 private:
  size_t bits(size_t count) {
    expect_in_stream(position_ + count <= 8 * input_.size());
    size_t value = 0;
    for (size_t i = 0; i < count; ++i, ++position_)
      value |= size_t(uint8_t(input_[position_ / 8]) >> position_ % 8 & 1) << i;
    return value;
  }

  size_t symbol(const PrefixCode& code) {
    size_t shorter = 0, rank = 0;  // `rank` counts from the first code of the current length.
    for (size_t length = 1; length < code.count_of_length.size(); ++length) {
      rank = 2 * rank + bits(1);
      if (rank < code.count_of_length[length]) return code.symbols[shorter + rank];
      rank -= code.count_of_length[length];
      shorter += code.count_of_length[length];
    }
    throw BrokenStream();
  }

  // Lengths and distances come in ranges, which double in width after every `step` of them.
  size_t in_range(size_t range, size_t step) {
    if (range < step) return range;
    const size_t extra = range / step - 1;
    return ((step + range % step) << extra) + bits(extra);
  }

  void stored_block() {
    position_ = round_up(position_, 8);
    size_t size = bits(16);
    expect_in_stream(size + bits(16) == 0xffff);
    while (size--) output_ += char(bits(8));
  }

  void block_with_fixed_codes() {
    std::vector<uint8_t> lengths(144, 8);
    lengths.resize(256, 9);
    lengths.resize(280, 7);
    lengths.resize(288, 8);
    coded_block(PrefixCode(lengths), PrefixCode(std::vector<uint8_t>(32, 5)));
  }

  void block_with_own_codes() {
    constexpr uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const size_t literal_count = 257 + bits(5), total = literal_count + 1 + bits(5);
    std::vector<uint8_t> lengths(std::size(order));
    for (size_t i = 0, given = 4 + bits(4); i < given; ++i) lengths[order[i]] = uint8_t(bits(3));
    const PrefixCode length_code(lengths);
    for (lengths.clear(); lengths.size() < total;) {
      const size_t next = symbol(length_code);
      if (next < 16) {
        lengths.push_back(uint8_t(next));
      } else if (next == 16) {
        expect_in_stream(!lengths.empty());
        lengths.insert(lengths.end(), 3 + bits(2), uint8_t(lengths.back()));
      } else {
        lengths.insert(lengths.end(), next == 17 ? 3 + bits(3) : 11 + bits(7), 0);
      }
    }
    expect_in_stream(lengths.size() == total);
    const auto middle = lengths.begin() + literal_count;
    coded_block(PrefixCode({lengths.begin(), middle}), PrefixCode({middle, lengths.end()}));
  }

  void coded_block(const PrefixCode& literals, const PrefixCode& distances) {
    constexpr size_t end_of_block = 256, longest_match = 285;
    for (size_t next; (next = symbol(literals)) != end_of_block;) {
      if (next < end_of_block) {
        output_ += char(next);
        continue;
      }
      size_t length = next == longest_match ? 258 : 3 + in_range(next - end_of_block - 1, 4);
      const size_t distance = 1 + in_range(symbol(distances), 2);
      expect_in_stream(next <= longest_match && distance <= std::min(output_.size(), 32 * kKiB));
      while (length--) output_ += output_[output_.size() - distance];
    }
  }

  std::string input_, output_;
  size_t position_ = 0;  // In bits.
};

}  // namespace

std::optional<std::string> decompress(std::string_view base64) try {
  return Inflater(from_base64(base64)).run();
} catch (const BrokenStream&) {
  return {};
}

uint32_t adler32(std::string_view bytes) {
  constexpr uint64_t modulus = 65521;
  uint64_t low = 1, high = 0;
  // The sums of one mebibyte cannot overflow, so the slow division can wait that long.
  for (size_t start = 0; start < bytes.size(); start += kMiB) {
    for (uint8_t byte : bytes.substr(start, kMiB)) high += low += byte;
    low %= modulus;
    high %= modulus;
  }
  return uint32_t(high << 16 | low);
}

}  // namespace coclpy
