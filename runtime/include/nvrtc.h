/* Compiles CUDA C++ at run time. Every output is a module for our own driver API. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include "coclpy/api.h"

#define COCLPY_NVRTC_RESULTS(ROW) \
  ROW(SUCCESS) ROW(ERROR_OUT_OF_MEMORY) ROW(ERROR_PROGRAM_CREATION_FAILURE) \
  ROW(ERROR_INVALID_INPUT) ROW(ERROR_INVALID_PROGRAM) ROW(ERROR_INVALID_OPTION) \
  ROW(ERROR_COMPILATION) ROW(ERROR_BUILTIN_OPERATION_FAILURE) \
  ROW(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) ROW(ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION) \
  ROW(ERROR_NAME_EXPRESSION_NOT_VALID) ROW(ERROR_INTERNAL_ERROR)
#define COCLPY_ROW(name) NVRTC_##name,
typedef enum { COCLPY_NVRTC_RESULTS(COCLPY_ROW) } nvrtcResult;
#undef COCLPY_ROW

typedef struct _nvrtcProgram* nvrtcProgram;

COCLPY_API const char* nvrtcGetErrorString(nvrtcResult result);
COCLPY_API nvrtcResult nvrtcVersion(int* major, int* minor);
COCLPY_API nvrtcResult nvrtcGetNumSupportedArchs(int* count);
COCLPY_API nvrtcResult nvrtcGetSupportedArchs(int* architectures);
COCLPY_API nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source,
                                          const char* name, int headerCount,
                                          const char* const* headers, const char* const* names);
COCLPY_API nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program);
COCLPY_API nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression);
COCLPY_API nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count,
                                           const char* const* options);
COCLPY_API nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression,
                                           const char** symbol);

#define COCLPY_NVRTC_OUTPUTS(ROW) ROW(ProgramLog) ROW(PTX) ROW(CUBIN) ROW(LTOIR) ROW(NVVM)
#define COCLPY_ROW(output)                                                            \
  COCLPY_API nvrtcResult nvrtcGet##output##Size(nvrtcProgram program, size_t* size); \
  COCLPY_API nvrtcResult nvrtcGet##output(nvrtcProgram program, char* text);
COCLPY_NVRTC_OUTPUTS(COCLPY_ROW)
#undef COCLPY_ROW

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME)
#include <cxxabi.h>

#include <cstdlib>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info& type, std::string* name) {
  char* text = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
  if (!text) return NVRTC_ERROR_INTERNAL_ERROR;
  *name = text;
  return std::free(text), NVRTC_SUCCESS;
}

template <class T>
nvrtcResult nvrtcGetTypeName(std::string* name) { return nvrtcGetTypeName(typeid(T), name); }
#endif

#endif
