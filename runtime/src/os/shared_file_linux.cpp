#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "os/shared_file.h"
#include "os/system.h"

namespace coclpy::os {
namespace {

// Linux's numbers, which old C libraries do not name.
constexpr int kCloseOnExec = 1, kAllowSealing = 2, kAddSeals = 1033, kGetSeals = 1034;
constexpr int kFixedSize = 7;

struct stat status_of(int descriptor) {
  struct stat status = {};
  fstat(descriptor, &status);
  return status;
}

// The seals tell our files from any other that a wrong handle leads to.
std::shared_ptr<SharedFile> take(int descriptor) {
  if (descriptor < 0) return nullptr;
  const auto file = std::make_shared<SharedFile>(descriptor);
  return (fcntl(descriptor, kGetSeals) & 15) == kFixedSize ? file : nullptr;
}

}  // namespace

std::shared_ptr<SharedFile> SharedFile::create(size_t size) {
  const int descriptor = syscall(SYS_memfd_create, "coclpy", kCloseOnExec | kAllowSealing);
  if (descriptor >= 0 && ftruncate(descriptor, size) == 0) fcntl(descriptor, kAddSeals, kFixedSize);
  return take(descriptor);
}

std::shared_ptr<SharedFile> SharedFile::open(const Name& name) {
  const std::string path = "/proc/" + std::to_string(name.process) + "/fd/" + std::to_string(name.descriptor);
  struct stat status;
  if (stat(path.c_str(), &status) || status.st_ino != name.identity) return nullptr;
  return take(::open(path.c_str(), O_RDWR | O_CLOEXEC));
}

std::shared_ptr<SharedFile> SharedFile::of_descriptor(int descriptor) {
  return take(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

SharedFile::~SharedFile() { close(descriptor_); }

SharedFile::Name SharedFile::name() const { return {getpid(), descriptor_, status_of(descriptor_).st_ino}; }
size_t SharedFile::size() const { return status_of(descriptor_).st_size; }
int SharedFile::new_descriptor() const { return fcntl(descriptor_, F_DUPFD_CLOEXEC, 0); }

bool SharedFile::write(size_t offset, const void* bytes, size_t size) {
  return pwrite(descriptor_, bytes, size, offset) == ssize_t(size);
}

bool SharedFile::map(Address place, size_t offset, size_t size) const {
  return offset <= this->size() && size <= this->size() - offset &&
         mmap(pointer_to(place), size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor_,
              offset) != MAP_FAILED;
}

std::shared_ptr<void> SharedFile::view(size_t offset, size_t size) const {
  void* pages = reserve_addresses(size);
  if (!pages) return nullptr;
  const std::shared_ptr<void> owner(pages, [size](void* it) { release_pages(it, size); });
  return map(address_of(pages), offset, size) ? owner : nullptr;
}

void unshare_pages(Address first, size_t size) {
  mmap(pointer_to(first), size, PROT_READ | PROT_WRITE,
       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
}

int32_t own_process() { return getpid(); }

// A process that has ended but not been waited for has no program any more.
bool is_running(int32_t process) {
  char letter;
  return readlink(("/proc/" + std::to_string(process) + "/exe").c_str(), &letter, 1) > 0 ||
         errno != ENOENT;
}

}  // namespace coclpy::os
