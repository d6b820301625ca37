// libNVVM.
#include <nvvm.h>

#include <algorithm>

#include "compiler/connection.h"

using namespace coclpy;

struct _nvvmProgram {
  std::vector<std::string> modules;  // Each name and then its contents.
  std::string log, result;
};

const char* nvvmGetErrorString(nvvmResult result) {
#define COCLPY_ROW(name) \
  if (result == NVVM_##name) return "NVVM_" #name;
  COCLPY_NVVM_RESULTS(COCLPY_ROW)
#undef COCLPY_ROW
  return "NVVM_ERROR unknown";
}

nvvmResult nvvmVersion(int* major, int* minor) {
  return nvvmIRVersion(major, minor, nullptr, nullptr);
}

nvvmResult nvvmIRVersion(int* major, int* minor, int* debug_major, int* debug_minor) {
  for (const auto& [place, value] :
       {std::pair{major, 2}, {minor, 0}, {debug_major, 3}, {debug_minor, 1}})
    if (place) *place = value;
  return NVVM_SUCCESS;
}

nvvmResult nvvmCreateProgram(nvvmProgram* program) {
  return program ? (*program = new _nvvmProgram, NVVM_SUCCESS) : NVVM_ERROR_INVALID_PROGRAM;
}

nvvmResult nvvmDestroyProgram(nvvmProgram* program) {
  if (!program || !*program) return NVVM_ERROR_INVALID_PROGRAM;
  delete *program;
  return *program = nullptr, NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char* module, size_t size,
                                  const char* name) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (!module) return NVVM_ERROR_INVALID_INPUT;
  program->modules.insert(program->modules.end(),
                          {name ? name : "module", std::string(module, size)});
  return NVVM_SUCCESS;
}

// What no kernel uses is dropped in any case.
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char* module, size_t size,
                                      const char* name) {
  return nvvmAddModuleToProgram(program, module, size, name);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char** options) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (count < 0 || (count && !options) || std::count(options, options + count, nullptr))
    return NVVM_ERROR_INVALID_INPUT;
  if (program->modules.empty()) return NVVM_ERROR_NO_MODULE_IN_PROGRAM;
  std::vector<std::string> request = {std::to_string(count)};
  request.insert(request.end(), options, options + count);
  request.insert(request.end(), program->modules.begin(), program->modules.end());
  CompilerAnswer answer = ask_compiler("nvvm", request);
  program->log = std::move(answer.log);
  if (answer.status == CompilerStatus::BadOption) return NVVM_ERROR_INVALID_OPTION;
  if (answer.status != CompilerStatus::Done) return NVVM_ERROR_COMPILATION;
  return program->result = std::move(answer.results.at(0)), NVVM_SUCCESS;
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char** options) {
  return nvvmCompileProgram(program, count, options);
}

nvvmResult nvvmGetCompiledResultSize(nvvmProgram it, size_t* size) {
  return give_size(it ? &it->result : nullptr, size, NVVM_ERROR_INVALID_INPUT);
}

nvvmResult nvvmGetCompiledResult(nvvmProgram it, char* text) {
  return give_text(it ? &it->result : nullptr, text, NVVM_ERROR_INVALID_INPUT);
}

nvvmResult nvvmGetProgramLogSize(nvvmProgram it, size_t* size) {
  return give_size(it ? &it->log : nullptr, size, NVVM_ERROR_INVALID_INPUT);
}

nvvmResult nvvmGetProgramLog(nvvmProgram it, char* text) {
  return give_text(it ? &it->log : nullptr, text, NVVM_ERROR_INVALID_INPUT);
}
