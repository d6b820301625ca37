/* A driver with one GPU that flushes subnormal floats. It answers questions, and does no more.
   With POCL_VERSION defined, it passes for that version of PoCL on a CPU. */
#include <stddef.h>
#include <string.h>

static void* table[140];
static void* object = table;

static int answer(void* asked, unsigned what, size_t room, void* value, size_t* size) {
  const int is_name = what == 0x0902 || what == 0x102B;
  if (size) *size = what == 0x0901 || what == 0x0902 ? 32 : 8;
  if (!value) return 0;
  memset(value, 0, room);
  if (is_name) strcpy(value, "Flusher");
  if (what == 0x1000) *(char*)value = 4;                   /* A GPU, */
  if (what == 0x1027 || what == 0x1028) *(char*)value = 1; /* available, with a compiler. */
#ifdef POCL_VERSION
  if (what == 0x0901) strcpy(value, POCL_VERSION);
  if (what == 0x0902) strcpy(value, "Portable Computing Language");
  if (what == 0x1000) *(char*)value = 2;
#endif
  return 0;
}

static int list(unsigned room, void** found, unsigned* count) {
  if (found) *found = &object;
  if (count) *count = 1;
  return 0;
}

static int list_devices(void* platform, long type, unsigned room, void** found, unsigned* count) {
  return list(room, found, count);
}

void* clGetExtensionFunctionAddress(const char* name) {
  table[1] = table[3] = answer;
  table[2] = list_devices;
  return list;
}
