// The host's BLAS and LAPACK: the OpenBLAS inside NumPy, or else the system's.
#pragma once

#include <dlfcn.h>

#include <string>

#include "staging.cuh"

namespace coclpy::libraries {

struct HostLapack {
  void* library = dlopen(*coclpyInstalledLapack() ? coclpyInstalledLapack() : "/", RTLD_NOW | RTLD_LOCAL);
  // NumPy's has 64-bit integers. A pointer to one of those also serves a routine that reads 32 bits.
  bool is_wide = library != nullptr;

  HostLapack() {
    for (const char* name : {"libopenblas.so.0", "liblapack.so.3"})
      if (!library) library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  }

  static const HostLapack& get() {
    static const HostLapack loaded;
    return loaded;
  }

  template <typename T>
  void* find(const std::string& routine) const {
    const std::string name = (has_two_parts<T> ? "cz" : "sd")[sizeof(RealOf<T>) == 8] + routine;
    const std::initializer_list<std::string> wide = {"scipy_" + name + "_64_", name + "_64_"}, narrow = {name + "_"};
    for (const std::string& symbol : is_wide ? wide : narrow)
      if (void* found = library ? dlsym(library, symbol.c_str()) : nullptr) return found;
    return nullptr;
  }
};

// Fortran takes everything by address, and then the length of each text.
template <typename Argument>
struct ByAddress {
  std::conditional_t<std::is_integral_v<Argument> && !std::is_same_v<Argument, char>, Index, Argument> value;

  const void* get() const {
    if constexpr (std::is_pointer_v<Argument>) return value;
    else return &value;
  }
};

template <typename... Arguments>
void call_fortran(void* routine, Arguments... arguments) {
  using Routine = void (*)(decltype(ByAddress<Arguments>().get())..., size_t, size_t, size_t);
  reinterpret_cast<Routine>(routine)(ByAddress<Arguments>{arguments}.get()..., 1, 1, 1);
}

}  // namespace coclpy::libraries
