/* NVTX annotations. They speak only to an attached profiler, and there is none. */
#ifndef COCLPY_NV_TOOLS_EXT_H
#define COCLPY_NV_TOOLS_EXT_H

#include <stddef.h>
#include <stdint.h>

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

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
    const wchar_t* unicode;
    nvtxStringHandle_t registered;
  } message;
} nvtxEventAttributes_t;

#define COCLPY_NVTX static __inline__
#define COCLPY_UNREAD(type, name) type name __attribute__((unused))
#define COCLPY_DOMAIN COCLPY_UNREAD(nvtxDomainHandle_t, domain)
#define COCLPY_EVENT COCLPY_UNREAD(const nvtxEventAttributes_t*, event)
#define COCLPY_ID COCLPY_UNREAD(uint64_t, id)

#define COCLPY_NVTX_MESSAGE_CALLS(suffix, message)                                     \
  COCLPY_NVTX void nvtxMark##suffix(message) {}                                        \
  COCLPY_NVTX nvtxRangeId_t nvtxRangeStart##suffix(message) { return 0; }              \
  COCLPY_NVTX int nvtxRangePush##suffix(message) { return NVTX_NO_PUSH_POP_TRACKING; }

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
  COCLPY_NVTX nvtxDomainHandle_t nvtxDomainCreate##suffix(name) { return 0; }        \
  COCLPY_NVTX nvtxStringHandle_t nvtxDomainRegisterString##suffix(COCLPY_DOMAIN, name) { return 0; }

COCLPY_NVTX_MESSAGE_CALLS(A, COCLPY_UNREAD(const char*, text))
COCLPY_NVTX_MESSAGE_CALLS(W, COCLPY_UNREAD(const wchar_t*, text))
COCLPY_NVTX_MESSAGE_CALLS(Ex, COCLPY_EVENT)
COCLPY_NVTX_NAME_CALLS(A, COCLPY_UNREAD(const char*, text))
COCLPY_NVTX_NAME_CALLS(W, COCLPY_UNREAD(const wchar_t*, text))

COCLPY_NVTX void nvtxInitialize(COCLPY_UNREAD(const void*, reserved)) {}
COCLPY_NVTX void nvtxRangeEnd(COCLPY_ID) {}
COCLPY_NVTX int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
COCLPY_NVTX void nvtxDomainMarkEx(COCLPY_DOMAIN, COCLPY_EVENT) {}
COCLPY_NVTX nvtxRangeId_t nvtxDomainRangeStartEx(COCLPY_DOMAIN, COCLPY_EVENT) { return 0; }
COCLPY_NVTX void nvtxDomainRangeEnd(COCLPY_DOMAIN, COCLPY_ID) {}
COCLPY_NVTX int nvtxDomainRangePushEx(COCLPY_DOMAIN, COCLPY_EVENT) { return nvtxRangePop(); }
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
