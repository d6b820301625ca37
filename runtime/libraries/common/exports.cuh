// Defines the calls that a library's header lists as rows, each by the function that its row names.
#pragma once

#include <coclpy/signatures.h>

#include <cstdio>
#include <library_types.h>

#include "support.cuh"

#define COCLPY_24TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, it, ...) it
#define COCLPY_COUNT(...) \
  COCLPY_24TH(__VA_ARGS__, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define COCLPY_DEFINE_WITH(count, name, work)                                                 \
  extern "C" auto name(COCLPY_EACH_##count(COCLPY_PARAMETER, name)) -> Status {               \
    return guarded(translate, [&] { work(COCLPY_EACH_##count(COCLPY_ARGUMENT, name)); });     \
  }
#define COCLPY_DEFINE_COUNTED(count, name, work) COCLPY_DEFINE_WITH(count, name, work)
// Needs `Status` and `translate` in scope.
#define COCLPY_DEFINE(name, work, ...) COCLPY_DEFINE_COUNTED(COCLPY_COUNT(__VA_ARGS__), name, work)

namespace coclpy::libraries {

// As `status_of`, and `work` may also throw a status itself.
template <typename Status, typename Work>
Status guarded(Status (*translate)(Failure), Work work) try {
  return status_of(translate, work);
} catch (Status status) {
  return status;
}

[[noreturn]] inline void refuse(const char* what) {
  fprintf(stderr, "coclpy: %s is not supported\n", what);
  throw Failure::not_supported;
}

template <typename Object, typename... Arguments>
void create(Object** object, Arguments...) { given(object) = new Object(); }

template <typename Object>
void destroy(const Object* object) { delete object; }

// For settings that only tune NVIDIA's algorithms.
template <typename... Arguments>
void ignore(Arguments...) {}

template <typename Handle>
Handle& initialised(Handle* handle) {
  require(handle != nullptr, Failure::not_initialised);
  return *handle;
}

template <typename Handle>
void set_stream(Handle* handle, cudaStream_t stream) { initialised(handle).stream = stream; }

template <typename Handle>
void get_stream(Handle* handle, cudaStream_t* stream) { given(stream) = initialised(handle).stream; }

template <int kMajor, int kMinor, int kPatch>
void version_part(libraryPropertyType part, int* value) {
  given(value) = part == MAJOR_VERSION ? kMajor : part == MINOR_VERSION ? kMinor : kPatch;
}

// Answers a question about the size of a work buffer. Ours need none, but programs allocate what they are told.
template <typename... Arguments>
void tiny_buffer(Arguments... arguments) {
  constexpr bool counts_bytes = (std::is_same_v<Arguments, size_t*> || ...);
  using Size = std::conditional_t<counts_bytes, size_t*, int*>;
  auto answer = [](auto argument) {
    if constexpr (std::is_same_v<decltype(argument), Size>) given(argument) = 16;
  };
  (answer(arguments), ...);
}

}  // namespace coclpy::libraries
