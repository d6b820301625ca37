/* NCCL. Link with -lnccl. A row is a call, the function of ours that does it, and its parameters. */
#pragma once
#define NCCL_H_

#include "cuda_runtime_api.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#define NCCL_MAJOR 2
#define NCCL_MINOR 19
#define NCCL_PATCH 3
#define NCCL_VERSION_CODE 21903
#define NCCL_VERSION(major, minor, patch) ((major) * ((major) <= 2 && (minor) <= 8 ? 1000 : 10000) + (minor) * 100 + (patch))
#define NCCL_UNIQUE_ID_BYTES 128
#define NCCL_COMM_NULL NULL
#define NCCL_CONFIG_INITIALIZER {sizeof(ncclConfig_t), 0xcafebeef, NCCL_VERSION_CODE, 1, 0, 0, 0, NULL, 0}
#define NCCL_CONFIG_UNDEF_INT (-0x7fffffff - 1)
#define NCCL_SPLIT_NOCOLOR (-1)

typedef struct ncclComm* ncclComm_t;
typedef struct { char internal[NCCL_UNIQUE_ID_BYTES]; } ncclUniqueId;
typedef struct ncclConfig_v21700 {
  size_t size;
  unsigned magic, version;
  int blocking, cgaClusterSize, minCTAs, maxCTAs;
  const char* netName;
  int splitShare;
} ncclConfig_t;

typedef enum {
  ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInternalError, ncclInvalidArgument, ncclInvalidUsage,
  ncclRemoteError, ncclInProgress, ncclNumResults
} ncclResult_t;
typedef enum {
  ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps, ncclMaxRedOp = 0x7fffffff
} ncclRedOp_t;
typedef enum {
  ncclInt8, ncclChar = 0, ncclUint8, ncclInt32, ncclInt = 2, ncclUint32, ncclInt64, ncclUint64, ncclFloat16,
  ncclHalf = 6, ncclFloat32, ncclFloat = 7, ncclFloat64, ncclDouble = 8, ncclBfloat16, ncclNumTypes
} ncclDataType_t;
typedef enum {
  ncclScalarDevice, ncclScalarHostImmediate
} ncclScalarResidence_t;

#define COCLPY_NCCL_CALLS(ROW) \
  ROW(ncclGetVersion, get_version, int* version) \
  ROW(ncclGetUniqueId, new_id, ncclUniqueId* id) \
  ROW(ncclCommInitRank, join, ncclComm_t* comm, int ranks, ncclUniqueId id, int rank) \
  ROW(ncclCommInitRankConfig, join, ncclComm_t* comm, int ranks, ncclUniqueId id, int rank, ncclConfig_t* config) \
  ROW(ncclCommSplit, split, ncclComm_t comm, int colour, int key, ncclComm_t* made, ncclConfig_t* config) \
  ROW(ncclMemAlloc, allocate_buffer, void** memory, size_t size) \
  ROW(ncclMemFree, free_buffer, void* memory) \
  ROW(ncclCommRegister, register_buffer, ncclComm_t comm, void* memory, size_t size, void** handle) \
  ROW(ncclCommDeregister, ignore, ncclComm_t comm, void* handle) \
  ROW(ncclCommInitAll, join_all, ncclComm_t* comms, int count, const int* devices) \
  ROW(ncclCommFinalize, ignore, ncclComm_t comm) \
  ROW(ncclCommDestroy, destroy, ncclComm_t comm) \
  ROW(ncclCommAbort, destroy, ncclComm_t comm) \
  ROW(ncclCommGetAsyncError, no_error, ncclComm_t comm, ncclResult_t* error) \
  ROW(ncclCommCount, get<&ncclComm::ranks>, const ncclComm_t comm, int* count) \
  ROW(ncclCommCuDevice, get<&ncclComm::device>, const ncclComm_t comm, int* device) \
  ROW(ncclCommUserRank, get<&ncclComm::rank>, const ncclComm_t comm, int* rank) \
  ROW(ncclRedOpCreatePreMulSum, create_scaled_sum, ncclRedOp_t* op, void* scalar, ncclDataType_t type, \
      ncclScalarResidence_t residence, ncclComm_t comm) \
  ROW(ncclRedOpDestroy, destroy_scaled_sum, ncclRedOp_t op, ncclComm_t comm) \
  ROW(ncclAllReduce, all_reduce, const void* in, void* out, size_t count, ncclDataType_t type, ncclRedOp_t op, \
      ncclComm_t comm, cudaStream_t stream) \
  ROW(ncclReduce, reduce, const void* in, void* out, size_t count, ncclDataType_t type, ncclRedOp_t op, int root, \
      ncclComm_t comm, cudaStream_t stream) \
  ROW(ncclReduceScatter, reduce_scatter, const void* in, void* out, size_t count, ncclDataType_t type, \
      ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) \
  ROW(ncclAllGather, all_gather, const void* in, void* out, size_t count, ncclDataType_t type, ncclComm_t comm, \
      cudaStream_t stream) \
  ROW(ncclBroadcast, broadcast, const void* in, void* out, size_t count, ncclDataType_t type, int root, \
      ncclComm_t comm, cudaStream_t stream) \
  ROW(ncclBcast, broadcast_in_place, void* data, size_t count, ncclDataType_t type, int root, ncclComm_t comm, \
      cudaStream_t stream) \
  ROW(ncclSend, send, const void* in, size_t count, ncclDataType_t type, int peer, ncclComm_t comm, \
      cudaStream_t stream) \
  ROW(ncclRecv, receive, void* out, size_t count, ncclDataType_t type, int peer, ncclComm_t comm, \
      cudaStream_t stream)

COCLPY_API const char* ncclGetErrorString(ncclResult_t result);
COCLPY_API const char* ncclGetLastError(ncclComm_t comm);
COCLPY_API ncclResult_t ncclGroupStart(void);
COCLPY_API ncclResult_t ncclGroupEnd(void);

#define COCLPY_DECLARE(name, work, ...) COCLPY_API ncclResult_t name(__VA_ARGS__);
COCLPY_NCCL_CALLS(COCLPY_DECLARE)
#undef COCLPY_DECLARE
