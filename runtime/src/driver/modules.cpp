// The driver API's modules, libraries and links. A library is a module that no context owns.
#include <cstring>

#include "compiler/connection.h"
#include "driver/driver.h"
#include "os/system.h"

using namespace coclpy;

namespace {

// Where a call's options ask for its log. The other options tune NVIDIA's compiler.
class JitLog {
 public:
  JitLog(unsigned count, CUjit_option* options, void** values) {
    for (unsigned i = 0; options && values && i < count; ++i) {
      if (options[i] == CU_JIT_INFO_LOG_BUFFER) info_.text = static_cast<char*>(values[i]);
      if (options[i] == CU_JIT_ERROR_LOG_BUFFER) error_.text = static_cast<char*>(values[i]);
      if (options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES) info_.room = address_of(values[i]);
      if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) error_.room = address_of(values[i]);
    }
    info_.write(""), error_.write("");
  }

  // Has the compiler make a bundle of the inputs, which are pairs of a name and its contents.
  CUresult link(const std::vector<std::string>& inputs, std::string& bundle) const {
    CompilerAnswer answer = ask_compiler("link", inputs);
    if (answer.status == CompilerStatus::Done) {
      info_.write(answer.log);
      bundle = std::move(answer.results.at(0));
      return CUDA_SUCCESS;
    }
    if (!error_.write(answer.log)) notice("%s", answer.log.c_str());
    switch (answer.status) {
      case CompilerStatus::Missing: return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
      case CompilerStatus::BadInput: return CUDA_ERROR_INVALID_IMAGE;
      default: return CUDA_ERROR_INVALID_PTX;
    }
  }

 private:
  struct Buffer {
    char* text = nullptr;
    unsigned room = 0;

    bool write(const std::string& log) const {
      return text && room && snprintf(text, room, "%s", log.c_str());
    }
  } info_, error_;
};

struct Link {
  JitLog log;
  std::vector<std::string> inputs;
  std::string bundle;
};

Handles<Link>& links() { return runtime().extension<Handles<Link>>("links"); }

// PTX starts with a directive or a comment.
bool needs_compiler(const char* image) {
  const char first = image[strspn(image, " \t\r\n\xEF\xBB\xBF")];
  return first == '.' || first == '/' ||
         !strncmp(image, kRelocatableMagic, strlen(kRelocatableMagic));
}

CUresult load_image(void* handle, const char* name, const void* start, const JitLog& log,
                    bool is_library) {
  const char* image = static_cast<const char*>(start);
  if (!handle || !image) return CUDA_ERROR_INVALID_VALUE;
  std::string bundle;
  if (needs_compiler(image)) {
    if (const CUresult error = log.link({name, image}, bundle)) return error;
    image = bundle.c_str();
  }
  return driver_api([&] {
    if (!is_library) current_device();
    const std::shared_ptr<Module> module = add_module(read_bundle(image));
    module->context = is_library ? nullptr : current_context();
    *static_cast<void**>(handle) = module.get();
  });
}

CUresult load_file(void* handle, const char* path, const JitLog& log, bool is_library) {
  std::string image;
  if (!path) return CUDA_ERROR_INVALID_VALUE;
  if (!os::read_file(path, image)) return CUDA_ERROR_FILE_NOT_FOUND;
  return load_image(handle, path, image.c_str(), log, is_library);
}

CUfunction function_for(const std::shared_ptr<Module>& module, Kernel& kernel) {
  add_function(module, kernel.symbol, &kernel);
  return reinterpret_cast<CUfunction>(&kernel);
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return load_file(module, path, {0, nullptr, nullptr}, false);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, COCLPY_JIT_OPTIONS) {
  if (count && !(options && values)) return CUDA_ERROR_INVALID_VALUE;
  return load_image(module, "module.ptx", image, {count, options, values}, false);
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleUnload(CUmodule handle) {
  return driver_api([&] {
    const std::shared_ptr<Module> module = runtime().modules.get(handle);
    for (const auto& device : runtime().devices)
      if (device) device->synchronise();
    remove_module(*module);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle, const char* name) {
  return driver_api([&] {
    require(function && name);
    const std::shared_ptr<Module>& module = runtime().modules.get(handle);
    const auto number = module->kernel_numbers.find(name);
    require(number != module->kernel_numbers.end(), cudaErrorSymbolNotFound);
    *function = function_for(module, module->bundle.kernels[number->second]);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule handle, const char* name) {
  return driver_api([&] {
    require(name != nullptr);
    const Module& module = *runtime().modules.get(handle);
    const auto number = module.variable_numbers.find(name);
    require(number != module.variable_numbers.end(), cudaErrorSymbolNotFound);
    if (address) *address = give_out(variable_address(current_device(), module, number->second));
    if (size) *size = module.bundle.variables[number->second].size;
  });
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return driver_api([&] { output(count) = runtime().modules.get(module)->bundle.kernels.size(); });
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned count, CUmodule handle) {
  return driver_api([&] {
    require(functions != nullptr);
    const std::shared_ptr<Module>& module = runtime().modules.get(handle);
    for (size_t i = 0; i < count && i < module->bundle.kernels.size(); ++i)
      functions[i] = function_for(module, module->bundle.kernels[i]);
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return driver_api([&] { output(mode) = CU_MODULE_LAZY_LOADING; });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, COCLPY_LIBRARY_OPTIONS) {
  return load_image(library, "library.ptx", image, {count, options, values}, true);
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, COCLPY_LIBRARY_OPTIONS) {
  return load_file(library, path, {count, options, values}, true);
}

CUresult cuLibraryUnload(CUlibrary library) { return cuModuleUnload(CUmodule(library)); }

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return cuModuleGetFunction(reinterpret_cast<CUfunction*>(kernel), CUmodule(library), name);
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  return cuModuleGetFunctionCount(count, CUmodule(library));
}

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned count, CUlibrary library) {
  return cuModuleEnumerateFunctions(reinterpret_cast<CUfunction*>(kernels), count,
                                    CUmodule(library));
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return driver_api([&] { output(module) = CUmodule(runtime().modules.get(library).get()); });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* size, CUlibrary library,
                            const char* name) {
  return cuModuleGetGlobal(address, size, CUmodule(library), name);
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* size, CUlibrary library,
                             const char* name) {
  return cuLibraryGetGlobal(address, size, library, name);
}

CUresult cuLinkCreate(COCLPY_JIT_OPTIONS, CUlinkState* link) {
  return driver_api([&] {
    links().add(output(link), std::make_shared<Link>(Link{{count, options, values}, {}, {}}));
  });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType, void* data, size_t size, const char* name,
                       unsigned, CUjit_option*, void**) {
  return driver_api([&] {
    require(data && size);
    std::vector<std::string>& inputs = links().get(link)->inputs;
    inputs.insert(inputs.end(),
                  {name ? name : "input", std::string(static_cast<char*>(data), size)});
  });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path,
                       COCLPY_JIT_OPTIONS) {
  std::string data;
  if (!path || !os::read_file(path, data)) return CUDA_ERROR_FILE_NOT_FOUND;
  return cuLinkAddData(link, type, data.data(), data.size(), path, count, options, values);
}

CUresult cuLinkComplete(CUlinkState handle, void** image, size_t* size) {
  std::shared_ptr<Link> link;
  CUresult error = driver_api([&] { link = links().get(handle); });
  if (error || (error = link->log.link(link->inputs, link->bundle))) return error;
  if (image) *image = link->bundle.data();
  if (size) *size = link->bundle.size() + 1;
  return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState link) {
  return driver_api([&] { require(links().erase(link), cudaErrorInvalidResourceHandle); });
}
