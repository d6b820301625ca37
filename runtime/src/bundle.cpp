#include "bundle.h"

#include <algorithm>
#include <cstring>

namespace coclpy {
namespace {

constexpr size_t kBundleVersion = 1;
constexpr std::string_view kBundleMagic = "coclpy-bundle ";
constexpr size_t kLongestHeader = 48;
constexpr size_t kMaxParameterBytes = kMiB;

void expect(bool condition) {
  if (!condition) fail(cudaErrorInvalidKernelImage, "the kernel bundle is damaged; rebuild it");
}

// Members of a braced list are evaluated in order, which is what reads the fields in stored order.
class BundleReader {
 public:
  explicit BundleReader(std::string_view bytes) : rest_(bytes) {}

  size_t body_size() {
    if (!skip(kBundleMagic))
      fail(cudaErrorInvalidKernelImage,
           "this kernel image was not built by coclpy; rebuild it with coclpy-nvcc");
    if (const size_t version = number(); version != kBundleVersion)
      fail(cudaErrorInvalidKernelImage,
           "the kernel bundle has format version %zu, and this runtime reads version %zu; rebuild "
           "the program and its kernels with one release of coclpy",
           version, kBundleVersion);
    return digits("\n");
  }

  Bundle bundle() {
    bundle_.chunks = sequence([&] { return text(); });
    bundle_.variables = sequence([&] { return variable(); });
    for (const Variable& variable : bundle_.variables)
      for (const Relocation& relocation : variable.relocations)
        expect(relocation.target < bundle_.variables.size());
    bundle_.kernels = sequence([&] { return kernel(); });
    bundle_.native_probe = chunk_list();
    expect(rest_.empty());
    return std::move(bundle_);
  }

 private:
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

  template <class Read>
  auto sequence(Read read) -> std::vector<decltype(read())> {
    std::vector<decltype(read())> items;
    for (size_t count = number(); count; --count) items.push_back(read());
    return items;
  }

  std::vector<size_t> chunk_list() {
    return sequence([&] { return number(bundle_.chunks.size()); });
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
    return {kind,     text(),       number(),
            number(), number(),     flag(),
            flag(),   chunk_list(), sequence([&] { return argument(kernel); })};
  }

  KernelArgument argument(const Kernel& kernel) {
    const auto kind = ArgumentKind(number(size_t(ArgumentKind::Launch) + 1));
    const size_t index = number();
    if (kind == ArgumentKind::Value || kind == ArgumentKind::Pointer)
      expect(index < kernel.parameters.size());
    if (kind == ArgumentKind::Pointer) expect(kernel.parameters[index].size == sizeof(Address));
    if (kind == ArgumentKind::Variable) expect(index < bundle_.variables.size());
    return {kind, index};
  }

  std::string_view rest_;
  Bundle bundle_;
};

}  // namespace

std::string Bundle::text(const std::vector<size_t>& chunk_list) const {
  std::string joined;
  for (size_t index : chunk_list) joined += chunks[index];
  return joined;
}

Bundle read_bundle(const char* image, size_t limit) {
  size_t line = 0;
  while (line < std::min(limit, kLongestHeader) && image[line] && image[line++] != '\n') continue;
  const size_t size = BundleReader({image, line}).body_size();
  expect(size <= limit - line && strnlen(image + line, size) == size);
  return BundleReader({image + line, size}).bundle();
}

}  // namespace coclpy
