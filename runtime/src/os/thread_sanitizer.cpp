// Clang compiles CUDA sources, and calls these under ThreadSanitizer. GCC 12's library lacks them.
#ifdef __SANITIZE_THREAD__
#include <cstring>

extern "C" {
void* __tsan_memcpy(void* to, const void* from, size_t size) { return memcpy(to, from, size); }
void* __tsan_memmove(void* to, const void* from, size_t size) { return memmove(to, from, size); }
void* __tsan_memset(void* to, int value, size_t size) { return memset(to, value, size); }
}
#endif
