#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "program.h"
#include "system.h"

namespace coclpy {
namespace {

constexpr size_t kDefaultCacheMegabytes = 512;
constexpr size_t kChecksumDigits = 16;

// Empty if the user has no home.
std::string cache_folder() {
  if (!setting("COCLPY_CACHE_DIR").empty()) return std::string(setting("COCLPY_CACHE_DIR"));
  const std::string caches = os::user_cache_folder();
  return caches.empty() ? "" : caches + "/coclpy";
}

std::string binaries_folder() { return cache_folder() + "/binaries"; }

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

bool uses_binary_cache(const Capabilities& device) {
  const std::string_view policy = setting("COCLPY_CACHE");
  if (policy == "0" || cache_folder().empty() || device.is_simulator()) return false;
  // PoCL keeps a cache of its own, and compiles a kernel a second time to export its binary.
  return device.driver != Driver::Pocl || policy == "always";
}

// An entry is a checksum of the binary, the key, a NUL, and the binary.
bool load_binary(const std::string& key, std::string& binary) {
  const std::string path = entry_path(key);
  const size_t start = kChecksumDigits + key.size() + 1;
  std::string entry;
  if (!os::read_file(path, entry) || entry.size() <= start) return false;
  binary = entry.substr(start);
  if (entry.compare(0, start, hexadecimal(hash_bytes(binary)) + key + '\0') != 0) return false;
  os::mark_used(path);
  return true;
}

void store_binary(const std::string& key, const std::string& binary) {
  if (os::make_folder(binaries_folder()) &&
      os::replace_file(entry_path(key), hexadecimal(hash_bytes(binary)) + key + '\0' + binary))
    evict_oldest();
}

}  // namespace coclpy
