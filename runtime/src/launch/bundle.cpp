#include "launch/bundle.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "launch/compression.h"

namespace coclpy {
namespace {

constexpr size_t kPieceBytes = 32;
constexpr size_t kBundleVersion = 2;
constexpr std::string_view kBundleMagic = "coclpy-bundle ";
constexpr size_t kLongestHeader = 30;
constexpr size_t kMaxParameterBytes = kMiB;

void expect(bool condition) {
  if (!condition) fail(cudaErrorInvalidKernelImage, "the kernel bundle is damaged; rebuild it");
}

std::string section_contents(std::string_view compressed) {
  std::optional<std::string> contents = decompress(compressed);
  expect(contents.has_value());
  return std::move(*contents);
}

// Members of a braced list are evaluated in order, which is what reads the fields in stored order.
class BundleReader {
 public:
  explicit BundleReader(std::string_view bytes) : rest_(bytes) {}

  // `rest_` is the start of `image`, and long enough for a header.
  Bundle bundle(const char* image, size_t limit) {
    if (!skip(kBundleMagic))
      fail(cudaErrorInvalidKernelImage,
           "this kernel image was not built by coclpy; rebuild it with coclpy-nvcc");
    const size_t version = number();
    if (version < 1 || version > kBundleVersion)
      fail(cudaErrorInvalidKernelImage,
           "the kernel bundle has format version %zu, and this runtime reads up to version %zu; "
           "rebuild the program and its kernels with one release of coclpy",
           version, kBundleVersion);
    const size_t size = digits(version == 1 ? "\n" : " "), header = rest_.data() - image;
    if (size > limit - header || strnlen(rest_.data(), size) < size)
      fail(cudaErrorInvalidKernelImage, "the kernel bundle is cut short; copy or build it again");
    rest_ = {rest_.data(), size};
    bundle_.version = version;
    version == 1 ? read_plain_lists() : read_sections();
    for (const Variable& variable : bundle_.variables)
      for (const Relocation& relocation : variable.relocations)
        expect(relocation.target < bundle_.variables.size());
    return std::move(bundle_);
  }

  std::vector<std::string> chunks() {
    return sequence([&] { return text(); });
  }

 private:
  void read_plain_lists() {
    const std::string_view body = rest_;
    bundle_.chunk_count = chunks().size();
    bundle_.sources.push_back({0, false, std::string(body.substr(0, body.size() - rest_.size()))});
    for (const char* tag : {"Variables", "Kernels", "Probe"}) read_list(tag);
    expect(rest_.empty());
  }

  void read_sections() {
    const size_t checksum = number();
    expect(checksum == adler32(rest_));
    while (!rest_.empty()) {
      const std::string tag = text();
      const size_t count = number();
      std::string compressed = text();
      if (tag == "Source") {
        bundle_.sources.push_back({bundle_.chunk_count, true, std::move(compressed)});
        bundle_.chunk_count = checked_sum(bundle_.chunk_count, count);
      } else if (tag[0] < 'a' || tag[0] > 'z' || tag == "unwaiting" || tag == "systemwide") {
        const std::string contents = section_contents(compressed);
        const std::string_view later_sections = std::exchange(rest_, contents);
        expect(read_list(tag) == count && rest_.empty());
        rest_ = later_sections;
      }
    }
  }

  // Adds to the bundle's list of that tag, and gives the number of items that it read.
  size_t read_list(const std::string& tag) {
    if (tag == "Variables") return extend(bundle_.variables, [&] { return variable(); });
    if (tag == "Kernels") return extend(bundle_.kernels, [&] { return kernel(); });
    if (tag == "Probe") return extend(bundle_.native_probe, [&] { return chunk_number(); });
    if (tag == "unwaiting")
      return sequence([&] {
               Kernel& kernel = bundle_.kernels[number(bundle_.kernels.size())];
               kernel.may_wait = false;
               return kernel.takes_addresses = flag();
             }).size();
    if (tag == "systemwide")
      return sequence([&] {
               return bundle_.kernels[number(bundle_.kernels.size())].has_system_atomics = true;
             }).size();
    if (tag == "Architecture")
      return sequence([&] {
               return bundle_.architecture = std::max<int>(bundle_.architecture, number(10000));
             }).size();
    fail(cudaErrorInvalidKernelImage,
         "the kernel bundle has a section '%.40s', which needs a later release of coclpy",
         tag.c_str());
  }

  bool skip(std::string_view prefix) {
    if (rest_.substr(0, prefix.size()) != prefix) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  size_t digits(std::string_view terminator) {
    const size_t length = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    expect(length >= 1 && length <= 18);
    size_t value = 0;
    for (char digit : rest_.substr(0, length)) value = value * 10 + (digit - '0');
    rest_.remove_prefix(length);
    expect(skip(terminator));
    return value;
  }

  size_t number(size_t limit = size_t(1) << 48) {
    const size_t value = digits(" ");
    expect(value < limit);
    return value;
  }

  int64_t signed_number() { return skip("-") ? -int64_t(digits(" ")) : int64_t(digits(" ")); }

  bool flag() { return number(2); }

  std::string text() {
    const size_t size = number();
    expect(size <= rest_.size());
    std::string value(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return value;
  }

  std::string hexadecimal_bytes() {
    const std::string encoded = text();
    expect(encoded.size() % 2 == 0 &&
           encoded.find_first_not_of("0123456789abcdef") == encoded.npos);
    const auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
    std::string bytes(encoded.size() / 2, '\0');
    for (size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = char(value(encoded[2 * i]) << 4 | value(encoded[2 * i + 1]));
    return bytes;
  }

  template <class Item, class Read>
  size_t extend(std::vector<Item>& items, Read read) {
    const size_t count = number();
    for (size_t i = 0; i < count; ++i) items.push_back(read());
    return count;
  }

  template <class Read>
  auto sequence(Read read) -> std::vector<decltype(read())> {
    std::vector<decltype(read())> items;
    extend(items, read);
    return items;
  }

  size_t chunk_number() { return number(bundle_.chunk_count); }

  std::vector<size_t> chunk_list() {
    return sequence([&] { return chunk_number(); });
  }

  Variable variable() {
    Variable variable{text(), number(), number(), flag(), hexadecimal_bytes(), sequence([&] {
                        return Relocation{number(), number(), signed_number()};
                      })};
    expect(variable.initial.size() <= variable.size);
    for (const Relocation& relocation : variable.relocations)
      expect(relocation.offset + sizeof(Address) <= variable.size);
    return variable;
  }

  Parameter parameter() {
    text();  // Only the Python API has a use for the name.
    return {number(kMaxParameterBytes), number(kMaxParameterBytes), flag()};
  }

  Kernel kernel() {
    Kernel kernel{text(), text(), text(), number(), number(), number(), flag(), flag(), {}, 0, {}};
    kernel.parameters = sequence([&] { return parameter(); });
    for (const Parameter& parameter : kernel.parameters) {
      expect(!parameter.is_pointer || parameter.size == sizeof(Address));
      kernel.parameter_bytes = std::max(kernel.parameter_bytes, parameter.offset + parameter.size);
    }
    kernel.forms = sequence([&] { return form(kernel); });
    return kernel;
  }

  Form form(const Kernel& kernel) {
    const auto kind = FormKind(number(size_t(FormKind::Segmented) + 1));
    return {kind, text(), number(), number(), number(), flag(),
            Independence(number(size_t(Independence::Warps) + 1)), chunk_list(),
            sequence([&] { return argument(kernel); })};
  }

  KernelArgument argument(const Kernel& kernel) {
    const auto kind = ArgumentKind(number(size_t(ArgumentKind::Piece) + 1));
    const size_t index = number();
    if (kind == ArgumentKind::Value || kind == ArgumentKind::Pointer) {
      expect(index < kernel.parameters.size());
      const Parameter& parameter = kernel.parameters[index];
      expect(kind == ArgumentKind::Value || parameter.size == sizeof(Address));
      return {kind, index, parameter.offset, parameter.size};
    }
    if (kind == ArgumentKind::Piece)
      for (const Parameter& whole : kernel.parameters)
        if (index - whole.offset < whole.size)
          return {kind, index, index, std::min(kPieceBytes, whole.offset + whole.size - index)};
    expect(kind != ArgumentKind::Piece);
    if (kind == ArgumentKind::Variable) expect(index < bundle_.variables.size());
    return {kind, index, 0, 0};
  }

  std::string_view rest_;
  Bundle bundle_;
};

}  // namespace

std::string Bundle::text(const std::vector<size_t>& chunk_list) const {
  std::map<size_t, std::vector<std::string>> opened;
  std::string joined;
  for (size_t index : chunk_list) {
    const auto starts_by_index = [&](const SourceSection& s) { return s.first_chunk <= index; };
    const auto& source = std::partition_point(sources.begin(), sources.end(), starts_by_index)[-1];
    std::vector<std::string>& chunks = opened[source.first_chunk];
    if (chunks.empty())
      chunks = BundleReader(source.is_compressed ? section_contents(source.bytes) : source.bytes)
                   .chunks();
    expect(index - source.first_chunk < chunks.size());
    joined += chunks[index - source.first_chunk];
  }
  return joined;
}

Bundle read_bundle(const char* image, size_t limit) {
  // An embedded bundle has no NUL after it, but is longer than any header.
  return BundleReader({image, strnlen(image, std::min(limit, kLongestHeader))})
      .bundle(image, limit);
}

}  // namespace coclpy
