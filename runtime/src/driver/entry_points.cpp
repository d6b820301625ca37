// Finds the driver API's calls by name, and defines those that we lack.
#include <cstring>

#include "driver/driver.h"

using namespace coclpy;

#define COCLPY_LACKING(name, since)       \
  CUresult name(...) {                    \
    notice("%s is not supported", #name); \
    return CUDA_ERROR_NOT_SUPPORTED;      \
  }
#define COCLPY_LACKING_SECOND COCLPY_LACKING
#include "coclpy/lacking_driver_calls.h"
#undef COCLPY_LACKING

// Only their addresses are needed here, so these names can have any type.
#define COCLPY_DECLARE_TWIN(call, suffix, count) \
  extern "C" void twin_of_##call() __asm__(#call "_" #suffix);
COCLPY_DRIVER_STREAM_CALLS(COCLPY_DECLARE_TWIN)

namespace {

struct EntryPoint {
  const char* name;
  int since;
  void* address;
};

template <class Call>
void* address_of_call(Call* call) {
  return reinterpret_cast<void*>(call);
}

// The newest form of the call that the release `version` had.
CUdriverProcAddressQueryResult find_entry_point(std::string_view name, int version,
                                                bool is_per_thread, void*& address) {
#define COCLPY_CALL(name, since, ...) {#name, since, address_of_call<CUresult(__VA_ARGS__)>(name)},
#define COCLPY_SECOND COCLPY_CALL
#define COCLPY_LACKING(name, since) COCLPY_CALL(name, since, ...)
  static const EntryPoint calls[] = {
#include "coclpy/driver_calls.h"
#include "coclpy/lacking_driver_calls.h"
  };
#define COCLPY_TWIN_ROW(call, suffix, count) {#call, 0, address_of_call(twin_of_##call)},
  static const EntryPoint twins[] = {COCLPY_DRIVER_STREAM_CALLS(COCLPY_TWIN_ROW)};

  const EntryPoint* newest = nullptr;
  bool is_known = false;
  for (const EntryPoint& call : calls) {
    if (std::string_view(call.name, strcspn(call.name, "_")) != name) continue;
    is_known = true;
    if (call.since <= version && (!newest || call.since > newest->since)) newest = &call;
  }
  address = newest ? newest->address : nullptr;
  for (const EntryPoint& twin : twins)
    if (is_per_thread && newest && !strcmp(twin.name, newest->name)) address = twin.address;
  if (newest) return CU_GET_PROC_ADDRESS_SUCCESS;
  return is_known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                  : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

}  // namespace

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  if (!name || !function || version > CUDA_VERSION ||
      flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
    return CUDA_ERROR_INVALID_VALUE;
  const bool is_per_thread = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  const auto found = find_entry_point(name, version, is_per_thread, *function);
  if (status) *status = found;
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  auto* found = reinterpret_cast<CUdriverProcAddressQueryResult*>(status);
  return record_error(cudaError_t(cuGetProcAddress(name, function, version, flags, found)));
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDA_VERSION, flags, status);
}

#undef COCLPY_CALL
#undef COCLPY_SECOND
#undef COCLPY_LACKING
#undef COCLPY_LACKING_SECOND
