#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <grp.h>
#include <link.h>
#include <pthread.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "os/system.h"

extern "C" {
struct CoclpySharedSlot {
  uint64_t layout;
  void* object;
};
COCLPY_INTERNAL __attribute__((used)) CoclpySharedSlot coclpy_shared_slot;
}

// A note leads to each copy's slot. Unlike a symbol, it is found in a library opened with
// RTLD_LOCAL, in one linked with a version script, and in a program that exports nothing.
asm(".pushsection .note.coclpy, \"a\", %note\n"
    ".balign 4\n"
    ".long 7, 4, 1\n"
    ".asciz \"coclpy\"\n"
    ".balign 4\n"
    ".long coclpy_shared_slot - .\n"
    ".popsection");

namespace coclpy::os {
namespace {

struct SlotSearch {
  uint64_t layout;
  void* (*create)();
  void* found;
  const char* unlike_copy;
};

const CoclpySharedSlot* slot_in_notes(const char* note, size_t size, size_t alignment) {
  for (const char* end = note + size; note + sizeof(ElfW(Nhdr)) <= end;) {
    const auto& header = *reinterpret_cast<const ElfW(Nhdr)*>(note);
    const char* value = note + round_up(sizeof header + header.n_namesz, alignment);
    if (header.n_namesz == 7 && memcmp(note + sizeof header, "coclpy", 7) == 0) {
      const Address slot = address_of(value) + *reinterpret_cast<const int32_t*>(value);
      return reinterpret_cast<const CoclpySharedSlot*>(slot);
    }
    note = value + round_up(header.n_descsz, alignment);
  }
  return nullptr;
}

int search_library(dl_phdr_info* library, size_t, void* data) {
  auto& search = *static_cast<SlotSearch*>(data);
  for (int i = 0; i < library->dlpi_phnum && !search.found; ++i) {
    const ElfW(Phdr) & segment = library->dlpi_phdr[i];
    if (segment.p_type != PT_NOTE) continue;
    const auto* slot = slot_in_notes(pointer_to(library->dlpi_addr + segment.p_vaddr),
                                     segment.p_memsz, segment.p_align == 8 ? 8 : 4);
    if (slot && slot->layout == search.layout)
      search.found = slot->object;
    else if (slot && slot->object)
      search.unlike_copy = library->dlpi_name;
  }
  return search.found != nullptr;
}

// Runs inside dl_iterate_phdr, whose lock keeps two copies from both creating the object.
int fill_slot(dl_phdr_info*, size_t, void* data) {
  auto& search = *static_cast<SlotSearch*>(data);
  dl_iterate_phdr(search_library, data);
  coclpy_shared_slot = {search.layout, search.found ? search.found : search.create()};
  return 1;
}

// The shared object ends up pointing at this copy's code, which must therefore outlive dlclose.
void keep_this_library_loaded() {
  Dl_info library;
  if (dladdr(&coclpy_shared_slot, &library) && library.dli_fname)
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

// Many systems give each user a group of their own, and let it write by default.
bool is_own_group(gid_t id) {
  char user_text[4096], group_text[4096];
  passwd user_entry, *user = nullptr;
  group group_entry, *own = nullptr;
  getpwuid_r(geteuid(), &user_entry, user_text, sizeof user_text, &user);
  getgrgid_r(id, &group_entry, group_text, sizeof group_text, &own);
  if (!user || !own || geteuid() == 0 || strcmp(own->gr_name, user->pw_name) != 0) return false;
  return !own->gr_mem[0] || (strcmp(own->gr_mem[0], user->pw_name) == 0 && !own->gr_mem[1]);
}

bool is_icd_file(std::string_view path) {
  return path.size() > 4 && path.substr(path.size() - 4) == ".icd";
}

std::vector<std::string> icd_files(const std::string& place) {
  if (is_icd_file(place)) return {place};
  std::vector<std::string> paths;
  for (const FileEntry& file : list_files(place))
    if (is_icd_file(file.path)) paths.push_back(file.path);
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace

void* open_library(const std::string& path) { return dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL); }

void* open_opencl_loader() {
  void* loader = open_library("libOpenCL.so.1");
  return loader ? loader : open_library("libOpenCL.so");
}

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

bool is_in_a_library(const void* address) {
  Dl_info library;
  return dladdr(address, &library);
}

void* preloaded_opencl() {
  Dl_info library;
  void* entry = dlsym(RTLD_DEFAULT, "clGetPlatformIDs");
  if (!entry || !dladdr(entry, &library) || !contains(library.dli_fname, "oclgrind"))
    return nullptr;
  return open_library(library.dli_fname);
}

std::vector<std::string> installed_drivers() {
  std::vector<std::string> drivers = split(setting("OCL_ICD_FILENAMES"), ':');
  const std::string vendors(setting("OCL_ICD_VENDORS"));
  for (const std::string& path : icd_files(vendors.empty() ? "/etc/OpenCL/vendors" : vendors)) {
    std::string text;
    if (read_file(path, text) && !text.empty())
      drivers.push_back(text.substr(0, text.find_first_of("\r\n")));
  }
  return drivers;
}

std::string library_stamp(const void* function) {
  Dl_info library;
  struct stat status;
  if (!dladdr(function, &library) || stat(library.dli_fname, &status)) return "";
  return std::to_string(status.st_size) + " " + std::to_string(status.st_mtime);
}

void* open_library_beside(const void* function, const char* name) {
  Dl_info library;
  if (!dladdr(function, &library)) return nullptr;
  const std::string path = library.dli_fname;
  return dlopen((path.substr(0, path.rfind('/') + 1) + name).c_str(), RTLD_LAZY | RTLD_DEEPBIND);
}

std::string settings_starting_with(std::string_view prefix) {
  std::string found;
  for (char** entry = environ; entry && *entry; ++entry)
    if (std::string_view(*entry).substr(0, prefix.size()) == prefix) (found += *entry) += '\n';
  return found;
}

void set_setting(const char* name, const std::string& value) {
  setenv(name, value.c_str(), /*overwrite=*/1);
}

void* process_wide(uint64_t layout, void* (*create)()) {
  keep_this_library_loaded();
  SlotSearch search = {layout, create, nullptr, nullptr};
  dl_iterate_phdr(fill_slot, &search);
  return coclpy_shared_slot.object;
}

std::string holder_of_unlike_copy() {
  SlotSearch search = {coclpy_shared_slot.layout, nullptr, nullptr, nullptr};
  const auto visit = [](dl_phdr_info* library, size_t size, void* data) {
    static_cast<SlotSearch*>(data)->found = nullptr;
    search_library(library, size, data);
    return 0;
  };
  dl_iterate_phdr(visit, &search);
  if (!search.unlike_copy) return "";
  return *search.unlike_copy ? search.unlike_copy : "the program";
}

bool are_messages_on_a_terminal() { return isatty(STDERR_FILENO); }

bool is_main_thread() { return syscall(SYS_gettid) == getpid(); }

void call_in_forked_children(void (*function)()) { pthread_atfork(nullptr, nullptr, function); }

void* reserve_pages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void* reserve_addresses(size_t size) {
  void* pages = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void release_pages(void* pages, size_t size) { munmap(pages, size); }

size_t memory_bytes() {
  static const size_t bytes = size_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return bytes;
}

std::string user_cache_folder() {
  if (!setting("XDG_CACHE_HOME").empty()) return std::string(setting("XDG_CACHE_HOME"));
  return setting("HOME").empty() ? "" : std::string(setting("HOME")) + "/.cache";
}

std::string private_temporary_folder() {
  const std::string parent(setting("TMPDIR").empty() ? "/tmp" : setting("TMPDIR"));
  const std::string folder = parent + "/coclpy-" + std::to_string(geteuid());
  mkdir(folder.c_str(), 0700);
  struct stat status;
  const bool is_ours = lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                       status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
  return is_ours ? folder : "";
}

bool make_folder(const std::string& path, int mode) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), end == path.npos ? mode : 0777);
  }
  return access((path + "/.").c_str(), W_OK) == 0;
}

bool is_private(const std::string& path) {
  struct stat status;
  return stat(path.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         !(status.st_mode & S_IWOTH) &&
         (!(status.st_mode & S_IWGRP) || is_own_group(status.st_gid));
}

bool make_private_folder(const std::string& path) {
  return !path.empty() && make_folder(path, 0700) && is_private(path);
}

std::vector<FileEntry> list_files(const std::string& folder) {
  std::vector<FileEntry> files;
  DIR* listing = opendir(folder.c_str());
  if (!listing) return files;
  while (const dirent* entry = readdir(listing)) {
    const std::string path = folder + "/" + entry->d_name;
    struct stat status;
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      files.push_back({path, size_t(status.st_size), time(nullptr) - status.st_mtime});
  }
  closedir(listing);
  return files;
}

bool read_file(const std::string& path, std::string& contents) {
  FILE* file = fopen(path.c_str(), "rbe");
  if (!file) return false;
  struct stat status;
  bool is_whole = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
  if (is_whole) {
    contents.resize(status.st_size);
    is_whole = fread(contents.data(), 1, contents.size(), file) == contents.size();
  }
  fclose(file);
  return is_whole;
}

bool replace_file(const std::string& path, std::string_view contents) {
  std::string draft = path + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return false;
  const bool is_written = write(file, contents.data(), contents.size()) == ssize_t(contents.size());
  if (close(file) == 0 && is_written && rename(draft.c_str(), path.c_str()) == 0) return true;
  unlink(draft.c_str());
  return false;
}

void mark_used(const std::string& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

}  // namespace coclpy::os
