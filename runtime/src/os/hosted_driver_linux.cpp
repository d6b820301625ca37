// Keeps a driver that compiles and runs kernels inside this process from changing how it behaves.
#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "os/kernel_faults.h"
#include "os/system.h"
#include "os/write_guard.h"

// The path of the zig that was installed with coclpy, set when the program is linked.
extern "C" const char* coclpy_embedded_zig;

namespace coclpy::os {
namespace {

// A work-item may hold the variables of 1,024 threads. With an unlimited stack, glibc gives 2 MiB.
constexpr size_t kKernelStackBytes = 32 * kMiB;

struct sigaction programs_actions[NSIG], drivers_division_action;

std::string_view library_of(const void* address) {
  Dl_info library;
  return dladdr(address, &library) && library.dli_fname ? library.dli_fname : "";
}

bool is_hosted_compiler(std::string_view path) {
  return contains(path, "/libpocl") || contains(path, "/libLLVM") ||
         contains(path, "/libclang-cpp");
}

// Each kernel is a library of its own, in a folder named for the work-group size, as in 32-1-1.
bool is_in_a_kernel([[maybe_unused]] const ucontext_t& context) {
  std::string_view folder;
#if defined(__x86_64__)
  folder = library_of(pointer_to(context.uc_mcontext.gregs[REG_RIP]));
#elif defined(__aarch64__)
  folder = library_of(pointer_to(context.uc_mcontext.pc));
#endif
  folder = folder.substr(0, folder.rfind('/'));
  folder.remove_prefix(folder.rfind('/') + 1);
  folder = folder.substr(0, folder.find_first_not_of("0123456789-"));
  return std::count(folder.begin(), folder.end(), '-') >= 2;
}

void on_fault(int number, siginfo_t* details, void* context) {
  // In CUDA a division by zero is no fault, and the driver's handler steps over it.
  if (number == SIGFPE && is_in_a_kernel(*static_cast<ucontext_t*>(context)))
    return drivers_division_action.sa_sigaction(number, details, context);
  if (number != SIGFPE && leave_kernel(number, details->si_code == SI_TKILL)) return;
  if (number == SIGSEGV && details->si_code == SEGV_ACCERR &&
      wait_at_guard(address_of(details->si_addr)))
    return;
  const struct sigaction& action = programs_actions[number];
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    sigaction(number, &action, nullptr);
    raise(number);
    return;
  }
  if (action.sa_flags & SA_RESETHAND) signal(number, SIG_DFL);
  if (action.sa_flags & SA_SIGINFO) return action.sa_sigaction(number, details, context);
  action.sa_handler(number);
}

void intercept(int number) {
  struct sigaction action;
  sigaction(number, nullptr, &action);
  if (action.sa_sigaction == on_fault) return;
  programs_actions[number] = action;
  action.sa_sigaction = on_fault;
  action.sa_flags = (action.sa_flags | SA_SIGINFO) & ~SA_RESETHAND;
  sigaction(number, &action, nullptr);
}

void give_back_signal(int number, const struct sigaction& before) {
  struct sigaction taken;
  if (sigaction(number, nullptr, &taken) || taken.sa_handler == before.sa_handler) return;
  const std::string_view taker = library_of(reinterpret_cast<void*>(taken.sa_handler));
  if (!is_hosted_compiler(taker)) return;
  sigaction(number, &before, nullptr);
  if (number != SIGFPE || !(taken.sa_flags & SA_SIGINFO)) return;
  drivers_division_action = taken;
  intercept(SIGFPE);
}

int ignore_destructor(void (*)(void*), void*, void*) { return 0; }

int redirect_calls(dl_phdr_info* library, size_t, void* faults) {
  if (!is_hosted_compiler(library->dlpi_name)) return 0;
  const auto* segment = std::find_if(library->dlpi_phdr, library->dlpi_phdr + library->dlpi_phnum,
                                     [](const auto& each) { return each.p_type == PT_DYNAMIC; });
  Address tables[DT_NUM] = {};
  for (auto* entry = reinterpret_cast<const ElfW(Dyn)*>(library->dlpi_addr + segment->p_vaddr);
       entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag < DT_NUM) tables[entry->d_tag] = entry->d_un.d_ptr;
  const auto* calls = reinterpret_cast<const Elf64_Rela*>(tables[DT_JMPREL]);
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(tables[DT_SYMTAB]);
  for (size_t i = 0; i < tables[DT_PLTRELSZ] / sizeof *calls; ++i) {
    const Address name = tables[DT_STRTAB] + symbols[ELF64_R_SYM(calls[i].r_info)].st_name;
    void* call = nullptr;
    if (strcmp(pointer_to(name), "__cxa_atexit") == 0)
      call = reinterpret_cast<void*>(ignore_destructor);
    else if (contains(library->dlpi_name, "/libpocl"))
      call = guarding_call(pointer_to(name), *static_cast<KernelFaults*>(faults));
    if (!call) continue;
    const Address slot = library->dlpi_addr + calls[i].r_offset;
    if (mprotect(pointer_to(slot - slot % getpagesize()), 1, PROT_READ | PROT_WRITE) == 0)
      *reinterpret_cast<void**>(slot) = call;
  }
  return 0;
}

bool has_linker_on(std::string_view folders) {
  for (const std::string& folder : split(folders, ':'))
    if (access((folder + "/ld").c_str(), X_OK) == 0) return true;
  return false;
}

bool exists(const char* pattern) {
  glob_t found;
  const bool has_any = glob(pattern, GLOB_BRACE, nullptr, &found) == 0;
  globfree(&found);
  return has_any;
}

// An `ld` that runs zig's, and its folder, or nothing. It drops -lgcc and -lc, since a kernel's
// few calls into them are resolved from the process that loads it.
std::string write_linker_script() {
  if (access(coclpy_embedded_zig, X_OK) != 0) return "";
  std::string script =
      "#!/bin/sh\nfor word; do\n  shift\n"
      "  case $word in -l*) ;; *) set -- \"$@\" \"$word\" ;; esac\ndone\nexec '";
  for (const char* letter = coclpy_embedded_zig; *letter; ++letter)
    script += *letter == '\'' ? "'\\''" : std::string(1, *letter);
  script += "' ld.lld \"$@\"\n";
  const std::string caches = user_cache_folder();
  for (std::string folder : {caches.empty() ? "" : caches + "/coclpy", private_temporary_folder()}) {
    if (folder.empty() || !make_private_folder(folder)) continue;
    folder += "/linker-" + hexadecimal(hash_bytes(script));
    const std::string path = folder + "/ld";
    std::string found;
    if (!make_private_folder(folder)) continue;
    if (!(read_file(path, found) && found == script) && !replace_file(path, script)) continue;
    if (chmod(path.c_str(), 0700) == 0 && has_linker_on(folder)) return folder;
  }
  return "";
}

}  // namespace

void start_drivers(const std::function<void()>& start) {
  std::vector<struct sigaction> before(NSIG);
  for (int number = 1; number < NSIG; ++number) sigaction(number, nullptr, &before[number]);
  pthread_attr_t defaults;
  size_t stack_bytes;
  pthread_getattr_default_np(&defaults);
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  const auto set_stacks = [&](size_t bytes) {
    pthread_attr_setstacksize(&defaults, bytes);
    pthread_setattr_default_np(&defaults);
  };
  set_stacks(std::max(stack_bytes, kKernelStackBytes));
  const Finally restore([&] {
    set_stacks(stack_bytes);
    pthread_attr_destroy(&defaults);
    for (int number = 1; number < NSIG; ++number) give_back_signal(number, before[number]);
  });
  const DefaultFloatMode mode;  // The drivers' threads inherit it.
  start();
}

void intercept_page_faults() { intercept(SIGSEGV); }

void contain_driver(KernelFaults& faults) {
  if (std::exchange(faults.is_contained, true)) return;
  intercept(SIGSEGV);
  intercept(SIGBUS);
  dl_iterate_phdr(redirect_calls, &faults);
}

bool provide_linker() {
  const std::string own(setting("COMPILER_PATH"));
  const bool is_found = has_linker_on(own) || has_linker_on(setting("PATH"));
  const bool has_gcc =
      exists("/usr/lib*/gcc/*/*/libgcc.a") && exists("/usr/{lib*,lib/*}/libc.so");
  const bool is_usable = has_gcc && (is_found || has_linker_on("/usr/bin"));
  // gcc reads the setting too, so it is changed only where there is no gcc to mislead.
  std::string folder = is_usable ? "" : write_linker_script();
  if (folder.empty() && is_found) return true;
  if (folder.empty()) folder = "/usr/bin";
  set_setting("COMPILER_PATH", folder + (own.empty() ? "" : ":") + own);
  return has_linker_on(folder);
}

}  // namespace coclpy::os
