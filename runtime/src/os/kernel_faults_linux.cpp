// Turns a wild access in a kernel that runs inside this process into an error of the device.
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "os/kernel_faults.h"

namespace coclpy::os {
namespace {

// How PoCL calls a work-group: arguments, context and the group's three indices.
using WorkGroup = void (*)(void*, void*, size_t, size_t, size_t);

struct Slot {
  void* library;
  WorkGroup run;
  std::string name;
  size_t users;  // PoCL can open one kernel twice, and closes the two in any order.
};

// Twice the kernels that PoCL keeps loaded.
constexpr size_t kSlots = 256, kMostThreads = 1024;
Slot* slots;
KernelFaults* faults;
std::atomic<pid_t> kernel_threads[kMostThreads];
std::atomic<size_t> kernel_thread_count;
thread_local sigjmp_buf* volatile way_out;

pid_t enlist_thread() {
  const auto id = pid_t(syscall(SYS_gettid));
  if (const size_t place = kernel_thread_count++; place < kMostThreads) kernel_threads[place] = id;
  return id;
}

// Other blocks may be waiting for the one that is gone.
void stop_other_threads(pid_t own) {
  for (pid_t thread : kernel_threads)
    if (thread && thread != own) syscall(SYS_tgkill, getpid(), thread, SIGSEGV);
}

void run_guarded(const Slot& slot, void* arguments, void* context, size_t x, size_t y, size_t z) {
  static thread_local const pid_t thread = enlist_thread();
  sigjmp_buf exit;
  if (!sigsetjmp(exit, false)) {
    way_out = &exit;
    if (!faults->has_happened) slot.run(arguments, context, x, y, z);
    way_out = nullptr;
  } else if (!faults->has_happened.exchange(true)) {
    notice("kernel %s made an illegal memory access; `coclpy run --check` finds its line",
           slot.name.c_str());
    stop_other_threads(thread);
  }
}

template <size_t... kPlaces>
constexpr std::array<WorkGroup, kSlots> guards(std::index_sequence<kPlaces...>) {
  return {[](void* arguments, void* context, size_t x, size_t y, size_t z) {
    run_guarded(slots[kPlaces], arguments, context, x, y, z);
  }...};
}

// Each of PoCL's libraries has one kernel.
Slot* slot_of(const void* library) {
  for (size_t place = 0; place < kSlots; ++place)
    if (slots[place].library == library) return &slots[place];
  return nullptr;
}

void* find_guarded(void* library, const char* symbol) {
  static constexpr auto kGuards = guards(std::make_index_sequence<kSlots>());
  void* found = dlsym(library, symbol);
  std::lock_guard lock(faults->mutex);
  const auto ours = faults->names.find(symbol);
  if (!found || ours == faults->names.end()) return found;
  Slot* slot = slot_of(library);
  if (!slot && (slot = slot_of(nullptr)))
    *slot = {library, reinterpret_cast<WorkGroup>(found), ours->second, 0};
  if (!slot) return found;
  ++slot->users;
  return reinterpret_cast<void*>(kGuards[slot - slots]);
}

int close_guarded(void* library) {
  std::unique_lock lock(faults->mutex);
  if (Slot* slot = slot_of(library); slot && --slot->users == 0) slot->library = nullptr;
  lock.unlock();
  return dlclose(library);
}

}  // namespace

void KernelFaults::watch(const std::string& entry, const std::string& name) {
  std::lock_guard lock(mutex);
  names["_pocl_kernel_" + entry + "_workgroup"] = name;
}

void* guarding_call(std::string_view name, KernelFaults& record) {
  faults = &record;
  if (!slots) slots = new Slot[kSlots]();
  if (name == "dlsym") return reinterpret_cast<void*>(find_guarded);
  return name == "dlclose" ? reinterpret_cast<void*>(close_guarded) : nullptr;
}

bool leave_kernel(int number, bool is_from_a_thread) {
  if (!way_out) return is_from_a_thread && faults && faults->has_happened;
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, number);
  sigjmp_buf* const exit = way_out;
  way_out = nullptr;
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  siglongjmp(*exit, 1);
}

}  // namespace coclpy::os
