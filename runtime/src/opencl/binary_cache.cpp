#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "opencl/program.h"
#include "os/system.h"

namespace coclpy {
namespace {

constexpr size_t kDefaultCacheMegabytes = 1024;
constexpr size_t kChecksumDigits = 16;

// Empty unless it is the user's alone. coclpy/support/cache.py picks the same.
std::string binaries_folder() {
  std::string folder(setting("COCLPY_CACHE_DIR"));
  if (folder.empty() && !os::user_cache_folder().empty())
    folder = os::user_cache_folder() + "/coclpy";
  const bool is_usable = os::make_private_folder(folder);
  return is_usable && os::make_private_folder(folder += "/binaries") ? folder : "";
}

std::string entry_path(const std::string& key) {
  return binaries_folder() + "/" + hexadecimal(hash_bytes(key));
}

size_t cache_limit() {
  const size_t megabytes = strtoull(std::string(setting("COCLPY_CACHE_SIZE")).c_str(), nullptr, 10);
  return std::min(megabytes ? megabytes : kDefaultCacheMegabytes, SIZE_MAX / kMiB) * kMiB;
}

// Drafts that a killed process left behind count too, and age out in the same way.
void evict_oldest() {
  std::vector<os::FileEntry> files = os::list_files(binaries_folder());
  size_t total = 0;
  for (const os::FileEntry& file : files) total += file.size;
  if (total <= cache_limit()) return;
  std::sort(files.begin(), files.end(),
            [](const auto& a, const auto& b) { return a.seconds_unused > b.seconds_unused; });
  for (const os::FileEntry& file : files) {
    if (total <= cache_limit() / 4 * 3) break;
    remove(file.path.c_str());
    total -= file.size;
  }
}

}  // namespace

bool uses_cache() {
  const std::string policy = lower_case(std::string(setting("COCLPY_CACHE")));
  return policy != "0" && policy != "off" && !binaries_folder().empty();
}

bool uses_binary_cache(const Capabilities& device) {
  const bool is_asked_for = lower_case(std::string(setting("COCLPY_CACHE"))) == "always";
  return (device.exports_binaries || (is_asked_for && !device.is_simulator())) && uses_cache();
}

// An entry is a checksum of the binary, the key, a NUL, and the binary.
bool load_binary(const std::string& key, std::string& binary) {
  const std::string path = entry_path(key);
  const size_t start = kChecksumDigits + key.size() + 1;
  std::string entry;
  if (!os::is_private(path) || !os::read_file(path, entry) || entry.size() <= start) return false;
  binary = entry.substr(start);
  if (entry.compare(0, start, hexadecimal(hash_bytes(binary)) + key + '\0') != 0) return false;
  os::mark_used(path);
  return true;
}

void store_binary(const std::string& key, const std::string& binary) {
  if (!binaries_folder().empty() &&
      os::replace_file(entry_path(key), hexadecimal(hash_bytes(binary)) + key + '\0' + binary))
    evict_oldest();
}

}  // namespace coclpy
