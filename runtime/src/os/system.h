// Everything that depends on the operating system. A port supplies these and nothing else.
#pragma once

#include <vector>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {
namespace os {

// Libraries
void* open_library(const std::string& path);
// From the folder of the library that has `function`, even if another of that name is loaded.
void* open_library_beside(const void* function, const char* name);
void* open_opencl_loader();
void* find_symbol(void* library, const char* name);
bool is_in_a_library(const void* address);
// The library that a tool such as Oclgrind has put in the place of OpenCL, or null.
void* preloaded_opencl();
// The driver libraries that the system's and the user's settings name.
std::vector<std::string> installed_drivers();
// Changes with the file of the library that has `function`.
std::string library_stamp(const void* function);
void set_setting(const char* name, const std::string& value);
std::string settings_starting_with(std::string_view prefix);

// The one object that every copy of the runtime in this process uses, made by the first that asks.
// Copies share it only if they give the same `layout`.
void* process_wide(uint64_t layout, void* (*create)());
// The file with a copy in use that gave another layout, or nothing.
std::string holder_of_unlike_copy();
bool is_main_thread();
bool are_messages_on_a_terminal();
void call_in_forked_children(void (*function)());

// Runs `start`, which loads drivers. Their threads get large stacks, and the program keeps its
// signal handlers.
void start_drivers(const std::function<void()>& start);
// For a driver inside this process: a kernel's wild access is recorded, and the objects that its
// compiler makes from now on are never destroyed, so that it works until `begin_exit`.
void contain_driver(struct KernelFaults& faults);
// Puts the system's `ld` where a driver will find it, if it is not there. False if there is none.
bool provide_linker();

// A process that reads and writes on its standard input, and ends when that closes.
class Helper : Uncopyable {
 public:
  explicit Helper(const std::vector<std::string>& command);
  ~Helper();

  bool is_usable() const;  // False once it has ended, and in a forked child.
  bool send(std::string_view bytes);
  bool receive(void* bytes, size_t size);

 private:
  intptr_t channel_ = -1, process_ = 0, parent_;
};

// Page-aligned zeros that take no memory until they are touched, or null.
void* reserve_pages(size_t size);
// Addresses that nothing else will get, and that cannot be touched, or null.
void* reserve_addresses(size_t size);
void release_pages(void* pages, size_t size);
size_t memory_bytes();

struct FileEntry {
  std::string path;
  size_t size;
  int64_t seconds_unused;
};

std::string user_cache_folder();
// A folder for temporary files that only this user can write to, or nothing.
std::string private_temporary_folder();
// Makes the folder and its parents, and tells whether it can be written to.
bool make_folder(const std::string& path, int mode = 0777);
// Whether a file or folder is this user's, and no other can write to it.
bool is_private(const std::string& path);
bool make_private_folder(const std::string& path);
std::vector<FileEntry> list_files(const std::string& folder);
bool read_file(const std::string& path, std::string& contents);
// Readers see the old file or the new one, never a part.
bool replace_file(const std::string& path, std::string_view contents);
void mark_used(const std::string& path);

}  // namespace os
}  // namespace coclpy
