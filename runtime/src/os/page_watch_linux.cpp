// A hidden page is one of shared memory that has lost its mapping, which userfaultfd calls a minor
// fault. Protecting it instead would make `read` into it fail.
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "os/page_watch.h"

namespace coclpy::os {
namespace {

// Linux 5.14's interface, which the headers of older systems lack.
namespace userfaultfd {
struct Handshake {
  uint64_t version = 0xAA, features = 1 << 10, calls = 0;  // Minor faults of shared memory.
};
struct Range {
  uint64_t first, size;
};
struct Request {
  Range range;
  uint64_t mode;
  int64_t result;
};
struct Fault {
  uint64_t event, flags, address, thread;
};
constexpr uint64_t kMinorFaults = 1 << 2;
constexpr unsigned long kShakeHands = _IOWR(0xAA, 0x3F, Handshake), kRegister = _IOWR(0xAA, 0, Request),
                        kUnregister = _IOR(0xAA, 1, Range), kWake = _IOR(0xAA, 2, Range),
                        kContinue = _IOWR(0xAA, 7, Request), kOpen = _IO(0xAA, 0);
}  // namespace userfaultfd

constexpr int kPopulateForWriting = 23;

int open_faults() {
  constexpr int kFlags = O_CLOEXEC | O_NONBLOCK;
  const int faults = syscall(SYS_userfaultfd, kFlags);
  const int device = faults < 0 ? open("/dev/userfaultfd", O_RDWR | O_CLOEXEC) : -1;
  if (device < 0) return faults;
  const Finally closing([=] { close(device); });
  return ioctl(device, userfaultfd::kOpen, kFlags);
}

}  // namespace

void* reserve_shared_pages(size_t size) {
  void* pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

PageWatch::PageWatch(std::function<void(Address)> on_touch)
    : on_touch_(std::move(on_touch)), faults_(open_faults()), stop_(eventfd(0, EFD_CLOEXEC)) {
  userfaultfd::Handshake handshake;
  if (faults_ < 0) return;
  const auto start = [](void* watch) { return static_cast<PageWatch*>(watch)->serve(), watch; };
  if (stop_ < 0 || ioctl(faults_, userfaultfd::kShakeHands, &handshake) ||
      pthread_create(&thread_, nullptr, start, this))
    close(faults_), faults_ = -1;
}

PageWatch::~PageWatch() {
  if (is_allowed()) {
    eventfd_write(stop_, 1);
    pthread_join(thread_, nullptr);
    close(faults_);
  }
  close(stop_);
}

void PageWatch::serve() {
  // A signal's handler might touch a hidden page, and nobody would be left to show it.
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  for (pollfd sources[] = {{faults_, POLLIN, 0}, {stop_, POLLIN, 0}}; !sources[1].revents;) {
    userfaultfd::Fault fault;
    if (poll(sources, 2, -1) > 0 && read(faults_, &fault, sizeof fault) == sizeof fault)
      on_touch_(fault.address);
  }
}

char* PageWatch::add(Address first, size_t size) {
  userfaultfd::Request request = {{first, size}, userfaultfd::kMinorFaults, 0};
  void* alias = mremap(pointer_to(first), 0, size, MREMAP_MAYMOVE);
  if (alias == MAP_FAILED) return nullptr;
  // A page that does not exist yet would be made without a fault, and a locked one cannot be hidden.
  if (!madvise(alias, size, kPopulateForWriting) && !madvise(pointer_to(first), size, MADV_DONTNEED) &&
      !ioctl(faults_, userfaultfd::kRegister, &request))
    return static_cast<char*>(alias);
  munmap(alias, size);
  return nullptr;
}

void PageWatch::remove(Address first, size_t size, char* alias) {
  userfaultfd::Range range = {first, size};
  ioctl(faults_, userfaultfd::kUnregister, &range);
  ioctl(faults_, userfaultfd::kWake, &range);
  munmap(alias, size);
}

void PageWatch::hide(Address first, size_t size) {
  if (madvise(pointer_to(first), size, MADV_DONTNEED))
    fail(cudaErrorOperatingSystem, "managed memory cannot move to the device; is it locked?");
}

void PageWatch::show(Address first, size_t size) {
  const size_t page = getpagesize();
  userfaultfd::Range whole = {first, size};
  for (size_t done = 0; done < size;) {
    userfaultfd::Request request = {{first + done, size - done}, 0, 0};
    ioctl(faults_, userfaultfd::kContinue, &request);
    done += request.result > 0 ? request.result : page;  // It stops at one that is mapped already.
  }
  ioctl(faults_, userfaultfd::kWake, &whole);
}

}  // namespace coclpy::os
