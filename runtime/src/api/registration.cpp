// The calls with which a compiled object announces its bundle, kernels and variables.
#include "runtime.h"

using namespace coclpy;

extern "C" __attribute__((weak)) void __asan_unpoison_memory_region(const volatile void*, size_t);

namespace {

// What clang wraps around the embedded bytes.
struct ImageWrapper {
  int magic, version;
  const char* image;
  void* unused;
};

const std::shared_ptr<Module>& registered_module(void** handle) {
  return runtime().modules.get(handle);
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(const ImageWrapper* wrapper) {
  // The bundle took the place of a short placeholder, whose end AddressSanitizer still guards.
  if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(wrapper->image, kKiB);
  Module* module = nullptr;
  api([&] {
    try {
      module = add_module(read_bundle(wrapper->image)).get();
      runtime().architecture = std::max(runtime().architecture, module->bundle.architecture);
    } catch (const Failure& failure) {
      module = add_module({}).get();
      module->error = failure.code;
    }
  });
  return reinterpret_cast<void**>(module);
}

void __cudaRegisterFatBinaryEnd(void**) {}

void __cudaRegisterFunction(void** module, const void* host_function, char*, const char* symbol,
                            int, void*, void*, void*, void*, int*) {
  api([&] { add_function(registered_module(module), symbol, host_function); });
}

void __cudaRegisterVar(void** handle, const void* host_variable, char*, const char* symbol, int,
                       size_t, int, int) {
  api([&] {
    const std::shared_ptr<Module>& module = registered_module(handle);
    const auto number = module->variable_numbers.find(symbol);
    if (number != module->variable_numbers.end())
      runtime().symbols.emplace(host_variable, Symbol{module, number->second});
  });
}

// A library that holds the runtime is never unloaded, so this runs only at exit. Static destructors
// may still launch kernels then, and the module stays for them.
void __cudaUnregisterFatBinary(void**) {}

}  // extern "C"
