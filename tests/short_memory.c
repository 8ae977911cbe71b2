// Preloaded into flowinit, to make memory look short: the file that MEMINFO names is read in place
// of /proc/meminfo.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE *fopen(const char *path, const char *mode) {
  const char *substitute = strcmp(path, "/proc/meminfo") == 0 ? getenv("MEMINFO") : NULL;
  return ((__typeof__(&fopen))dlsym(RTLD_NEXT, "fopen"))(substitute ? substitute : path, mode);
}
