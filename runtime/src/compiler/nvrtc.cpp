// NVRTC.
#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <algorithm>

#include "compiler/connection.h"

using namespace coclpy;

struct _nvrtcProgram {
  std::vector<std::string> files;  // Each name and then its text, the source first.
  std::vector<std::string> expressions, symbols;
  std::string log, module;
  bool has_compiled = false;
};

namespace {

constexpr int kArchitectures[] = {50, 52, 53, 60, 61,  62,  70,  72,  75, 80,
                                  86, 87, 89, 90, 100, 101, 103, 120, 121};

const std::string* output_of(nvrtcProgram program, std::string_view kind) {
  return !program ? nullptr : kind == "ProgramLog" ? &program->log : &program->module;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
#define COCLPY_ROW(name) \
  if (result == NVRTC_##name) return "NVRTC_" #name;
  COCLPY_NVRTC_RESULTS(COCLPY_ROW)
#undef COCLPY_ROW
  return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000, *minor = CUDART_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  if (!count) return NVRTC_ERROR_INVALID_INPUT;
  return *count = std::size(kArchitectures), NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  if (!architectures) return NVRTC_ERROR_INVALID_INPUT;
  return std::copy(kArchitectures, std::end(kArchitectures), architectures), NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int count, const char* const* headers, const char* const* names) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || count < 0 || (count && !(headers && names))) return NVRTC_ERROR_INVALID_INPUT;
  std::vector<std::string> files = {name && *name ? name : "default_program", source};
  for (int i = 0; i < count; ++i) {
    if (!names[i] || !headers[i]) return NVRTC_ERROR_INVALID_INPUT;
    files.insert(files.end(), {names[i], headers[i]});
  }
  (*program = new _nvrtcProgram)->files = std::move(files);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  return *program = nullptr, NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return NVRTC_ERROR_INVALID_INPUT;
  if (program->has_compiled) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  return program->expressions.push_back(expression), NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (count < 0 || (count && !options) || std::count(options, options + count, nullptr))
    return NVRTC_ERROR_INVALID_INPUT;
  std::vector<std::string> request = {std::to_string(count),
                                      std::to_string(program->expressions.size())};
  request.insert(request.end(), options, options + count);
  request.insert(request.end(), program->expressions.begin(), program->expressions.end());
  request.insert(request.end(), program->files.begin(), program->files.end());
  CompilerAnswer answer = ask_compiler("nvrtc", request);
  program->log = std::move(answer.log);
  if (answer.status == CompilerStatus::BadOption) return NVRTC_ERROR_INVALID_OPTION;
  if (answer.status == CompilerStatus::Missing) return NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
  if (answer.status != CompilerStatus::Done) return NVRTC_ERROR_COMPILATION;
  program->module = std::move(answer.results.at(0));
  program->symbols.assign(answer.results.begin() + 1, answer.results.end());
  program->has_compiled = true;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** symbol) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !symbol) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->has_compiled) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto& known = program->expressions;
  const auto found = std::find(known.begin(), known.end(), expression);
  if (found == known.end()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  return *symbol = program->symbols[found - known.begin()].c_str(), NVRTC_SUCCESS;
}

#define COCLPY_ROW(kind)                                                          \
  nvrtcResult nvrtcGet##kind##Size(nvrtcProgram program, size_t* size) {          \
    return give_size(output_of(program, #kind), size, NVRTC_ERROR_INVALID_INPUT); \
  }                                                                               \
  nvrtcResult nvrtcGet##kind(nvrtcProgram program, char* text) {                  \
    return give_text(output_of(program, #kind), text, NVRTC_ERROR_INVALID_INPUT); \
  }
COCLPY_NVRTC_OUTPUTS(COCLPY_ROW)
#undef COCLPY_ROW
