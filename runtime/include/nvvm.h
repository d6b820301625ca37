/* libNVVM. What it calls PTX is a relocatable module for our own driver API. */
#ifndef NVVM_H
#define NVVM_H

#include "coclpy/api.h"

#define COCLPY_NVVM_RESULTS(ROW) \
  ROW(SUCCESS) ROW(ERROR_OUT_OF_MEMORY) ROW(ERROR_PROGRAM_CREATION_FAILURE) \
  ROW(ERROR_IR_VERSION_MISMATCH) ROW(ERROR_INVALID_INPUT) ROW(ERROR_INVALID_PROGRAM) \
  ROW(ERROR_INVALID_IR) ROW(ERROR_INVALID_OPTION) ROW(ERROR_NO_MODULE_IN_PROGRAM) \
  ROW(ERROR_COMPILATION)
#define COCLPY_ROW(name) NVVM_##name,
typedef enum { COCLPY_NVVM_RESULTS(COCLPY_ROW) } nvvmResult;
#undef COCLPY_ROW

typedef struct _nvvmProgram* nvvmProgram;

COCLPY_API const char* nvvmGetErrorString(nvvmResult result);
COCLPY_API nvvmResult nvvmVersion(int* major, int* minor);
COCLPY_API nvvmResult nvvmIRVersion(int* major, int* minor, int* debugMajor, int* debugMinor);
COCLPY_API nvvmResult nvvmCreateProgram(nvvmProgram* program);
COCLPY_API nvvmResult nvvmDestroyProgram(nvvmProgram* program);
COCLPY_API nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char* module, size_t size,
                                             const char* name);
COCLPY_API nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char* module,
                                                 size_t size, const char* name);
COCLPY_API nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char** options);
COCLPY_API nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char** options);
COCLPY_API nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t* size);
COCLPY_API nvvmResult nvvmGetCompiledResult(nvvmProgram program, char* text);
COCLPY_API nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t* size);
COCLPY_API nvvmResult nvvmGetProgramLog(nvvmProgram program, char* text);

#endif
