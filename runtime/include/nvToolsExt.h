/* NVTX annotations. Marks and ranges go to the trace that COCLPY_PROFILE asks for. */
#ifndef COCLPY_NV_TOOLS_EXT_H
#define COCLPY_NV_TOOLS_EXT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define COCLPY_NVTX static __inline__
#define COCLPY_UNREAD(type, name) type name __attribute__((unused))
#define COCLPY_DOMAIN COCLPY_UNREAD(nvtxDomainHandle_t, domain)
#define COCLPY_EVENT COCLPY_UNREAD(const nvtxEventAttributes_t*, event)
#define COCLPY_ID COCLPY_UNREAD(uint64_t, id)

/* Weak, because NVTX is for programs that link no CUDA too. */
#ifdef __cplusplus
extern "C"
#endif
uint64_t coclpyAnnotate(char phase, const char* name, uint64_t range) __attribute__((weak));

COCLPY_NVTX uint64_t coclpyAnnotateA(char phase, const char* name, uint64_t range) {
  return coclpyAnnotate ? coclpyAnnotate(phase, name, range) : 0;
}

COCLPY_NVTX uint64_t coclpyAnnotateW(char phase, const wchar_t* name, uint64_t range) {
  char narrow[256] = "";
  snprintf(narrow, sizeof narrow, "%.255ls", name);
  return coclpyAnnotateA(phase, narrow, range);
}

COCLPY_NVTX uint64_t coclpyAnnotateEx(char phase, const nvtxEventAttributes_t* event, uint64_t range) {
  if (event->messageType == NVTX_MESSAGE_TYPE_UNICODE)
    return coclpyAnnotateW(phase, event->message.unicode, range);
  return coclpyAnnotateA(phase, event->messageType ? event->message.ascii : "", range);
}

/* A registered string is a copy of its text, kept for the life of the program. */
COCLPY_NVTX nvtxStringHandle_t coclpyRegister(const char* format, const void* text) {
  char* copy = (char*)calloc(256, 1);
  if (copy) snprintf(copy, 256, format, text);
  return (nvtxStringHandle_t)copy;
}

#define COCLPY_NVTX_MESSAGE_CALLS(suffix, Message)                                          \
  COCLPY_NVTX void nvtxMark##suffix(Message text) { coclpyAnnotate##suffix('i', text, 0); } \
  COCLPY_NVTX nvtxRangeId_t nvtxRangeStart##suffix(Message text) {                          \
    return coclpyAnnotate##suffix('b', text, 0);                                            \
  }                                                                                         \
  COCLPY_NVTX int nvtxRangePush##suffix(Message text) {                                     \
    coclpyAnnotate##suffix('B', text, 0);                                                   \
    return NVTX_NO_PUSH_POP_TRACKING;                                                       \
  }

#define COCLPY_NVTX_NAME_CALLS(suffix, name)                                         \
  COCLPY_NVTX void nvtxNameCategory##suffix(COCLPY_ID, name) {}                      \
  COCLPY_NVTX void nvtxNameOsThread##suffix(COCLPY_ID, name) {}                      \
  COCLPY_NVTX void nvtxNameCudaDevice##suffix(COCLPY_ID, name) {}                    \
  COCLPY_NVTX void nvtxNameCuDevice##suffix(COCLPY_ID, name) {}                      \
  COCLPY_NVTX void nvtxNameCudaStream##suffix(COCLPY_UNREAD(void*, stream), name) {} \
  COCLPY_NVTX void nvtxNameCudaEvent##suffix(COCLPY_UNREAD(void*, event), name) {}   \
  COCLPY_NVTX void nvtxNameCuStream##suffix(COCLPY_UNREAD(void*, stream), name) {}   \
  COCLPY_NVTX void nvtxNameCuEvent##suffix(COCLPY_UNREAD(void*, event), name) {}     \
  COCLPY_NVTX void nvtxNameCuContext##suffix(COCLPY_UNREAD(void*, context), name) {} \
  COCLPY_NVTX void nvtxDomainNameCategory##suffix(COCLPY_DOMAIN, COCLPY_ID, name) {} \
  COCLPY_NVTX nvtxDomainHandle_t nvtxDomainCreate##suffix(name) { return 0; }

COCLPY_NVTX_MESSAGE_CALLS(A, const char*)
COCLPY_NVTX_MESSAGE_CALLS(W, const wchar_t*)
COCLPY_NVTX_MESSAGE_CALLS(Ex, const nvtxEventAttributes_t*)
COCLPY_NVTX_NAME_CALLS(A, COCLPY_UNREAD(const char*, text))
COCLPY_NVTX_NAME_CALLS(W, COCLPY_UNREAD(const wchar_t*, text))

COCLPY_NVTX void nvtxInitialize(COCLPY_UNREAD(const void*, reserved)) {}
COCLPY_NVTX void nvtxRangeEnd(nvtxRangeId_t range) { coclpyAnnotateA('e', "", range); }
COCLPY_NVTX int nvtxRangePop(void) {
  coclpyAnnotateA('E', "", 0);
  return NVTX_NO_PUSH_POP_TRACKING;
}
COCLPY_NVTX nvtxStringHandle_t nvtxDomainRegisterStringA(COCLPY_DOMAIN, const char* text) {
  return coclpyRegister("%.255s", text);
}
COCLPY_NVTX nvtxStringHandle_t nvtxDomainRegisterStringW(COCLPY_DOMAIN, const wchar_t* text) {
  return coclpyRegister("%.255ls", text);
}
COCLPY_NVTX void nvtxDomainMarkEx(COCLPY_DOMAIN, COCLPY_EVENT) { nvtxMarkEx(event); }
COCLPY_NVTX nvtxRangeId_t nvtxDomainRangeStartEx(COCLPY_DOMAIN, COCLPY_EVENT) {
  return nvtxRangeStartEx(event);
}
COCLPY_NVTX void nvtxDomainRangeEnd(COCLPY_DOMAIN, COCLPY_ID) { nvtxRangeEnd(id); }
COCLPY_NVTX int nvtxDomainRangePushEx(COCLPY_DOMAIN, COCLPY_EVENT) { return nvtxRangePushEx(event); }
COCLPY_NVTX int nvtxDomainRangePop(COCLPY_DOMAIN) { return nvtxRangePop(); }
COCLPY_NVTX void nvtxDomainDestroy(COCLPY_DOMAIN) {}

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
