// nvJitLink. Its options tune NVIDIA's compiler, and so change nothing.
#include <cuda_runtime_api.h>
#include <nvJitLink.h>

#include "compiler/connection.h"
#include "os/system.h"

using namespace coclpy;

struct nvJitLink {
  std::vector<std::string> inputs;  // Each name and then its contents.
  std::string errors, warnings, bundle;
};

nvJitLinkResult nvJitLinkVersion(unsigned* major, unsigned* minor) {
  if (!major || !minor) return NVJITLINK_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000, *minor = CUDART_VERSION % 1000 / 10;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle* link, uint32_t, const char**) {
  return link ? (*link = new nvJitLink, NVJITLINK_SUCCESS) : NVJITLINK_ERROR_INVALID_INPUT;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* link) {
  if (!link || !*link) return NVJITLINK_ERROR_INVALID_INPUT;
  delete *link;
  return *link = nullptr, NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType, const void* data,
                                 size_t size, const char* name) {
  if (!link || !data) return NVJITLINK_ERROR_INVALID_INPUT;
  link->inputs.insert(link->inputs.end(),
                      {name ? name : "input", std::string(static_cast<const char*>(data), size)});
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char* path) {
  std::string data;
  if (!path || !os::read_file(path, data)) return NVJITLINK_ERROR_INVALID_INPUT;
  return nvJitLinkAddData(link, type, data.data(), data.size(), path);
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  if (!link) return NVJITLINK_ERROR_INVALID_INPUT;
  CompilerAnswer answer = ask_compiler("link", link->inputs);
  const bool is_done = answer.status == CompilerStatus::Done;
  (is_done ? link->warnings : link->errors) = std::move(answer.log);
  if (is_done) return link->bundle = std::move(answer.results.at(0)), NVJITLINK_SUCCESS;
  return answer.status == CompilerStatus::BadInput ? NVJITLINK_ERROR_INVALID_INPUT
                                                   : NVJITLINK_ERROR_PTX_COMPILE;
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle it, size_t* size) {
  return give_size(it ? &it->bundle : nullptr, size, NVJITLINK_ERROR_INVALID_INPUT);
}

nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle it, void* text) {
  return give_text(it ? &it->bundle : nullptr, text, NVJITLINK_ERROR_INVALID_INPUT);
}

nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle it, size_t* size) {
  return give_size(it ? &it->bundle : nullptr, size, NVJITLINK_ERROR_INVALID_INPUT);
}

nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle it, char* text) {
  return give_text(it ? &it->bundle : nullptr, text, NVJITLINK_ERROR_INVALID_INPUT);
}

nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle it, size_t* size) {
  return give_size(it ? &it->errors : nullptr, size, NVJITLINK_ERROR_INVALID_INPUT);
}

nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle it, char* text) {
  return give_text(it ? &it->errors : nullptr, text, NVJITLINK_ERROR_INVALID_INPUT);
}

nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle it, size_t* size) {
  return give_size(it ? &it->warnings : nullptr, size, NVJITLINK_ERROR_INVALID_INPUT);
}

nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle it, char* text) {
  return give_text(it ? &it->warnings : nullptr, text, NVJITLINK_ERROR_INVALID_INPUT);
}
