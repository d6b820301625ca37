// Mesa's pretended Apple GPU cannot export a fence, which Rusticl needs to upload a constant table.
#include <fcntl.h>

int drmSyncobjExportSyncFile(int device, unsigned fence, int* file) {
  *file = open("/dev/null", O_RDONLY);
  return 0;
}

int drmSyncobjImportSyncFile(int device, unsigned fence, int file) { return 0; }
