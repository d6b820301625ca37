/* Links device code at run time, as cuLinkComplete does. */
#ifndef nvJitLink_INCLUDED
#define nvJitLink_INCLUDED

#include "coclpy/api.h"

typedef enum {
  NVJITLINK_SUCCESS, NVJITLINK_ERROR_UNRECOGNIZED_OPTION, NVJITLINK_ERROR_MISSING_ARCH,
  NVJITLINK_ERROR_INVALID_INPUT, NVJITLINK_ERROR_PTX_COMPILE, NVJITLINK_ERROR_NVVM_COMPILE,
  NVJITLINK_ERROR_INTERNAL
} nvJitLinkResult;

typedef enum {
  NVJITLINK_INPUT_NONE, NVJITLINK_INPUT_CUBIN, NVJITLINK_INPUT_PTX, NVJITLINK_INPUT_LTOIR,
  NVJITLINK_INPUT_FATBIN, NVJITLINK_INPUT_OBJECT, NVJITLINK_INPUT_LIBRARY, NVJITLINK_INPUT_INDEX,
  NVJITLINK_INPUT_ANY = 10
} nvJitLinkInputType;

typedef struct nvJitLink* nvJitLinkHandle;

COCLPY_API nvJitLinkResult nvJitLinkVersion(unsigned* major, unsigned* minor);
COCLPY_API nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle* link, uint32_t count,
                                           const char** options);
COCLPY_API nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* link);
COCLPY_API nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type,
                                            const void* data, size_t size, const char* name);
COCLPY_API nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type,
                                            const char* path);
COCLPY_API nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link);
COCLPY_API nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle link, size_t* size);
COCLPY_API nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle link, void* text);
COCLPY_API nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle link, size_t* size);
COCLPY_API nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle link, char* text);
COCLPY_API nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle link, size_t* size);
COCLPY_API nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle link, char* text);
COCLPY_API nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle link, size_t* size);
COCLPY_API nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle link, char* text);

#endif
