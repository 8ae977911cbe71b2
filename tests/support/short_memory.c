// Preloaded into flowinit, to make memory look short. The file that MEMINFO names is read in place
// of /proc/meminfo, and the cgroups' files are looked for under the folder that CGROUP_ROOT names.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE *fopen(const char *path, const char *mode) {
  const char *meminfo = getenv("MEMINFO"), *root = getenv("CGROUP_ROOT");
  char moved[PATH_MAX];
  if (meminfo && strcmp(path, "/proc/meminfo") == 0)
    path = meminfo;
  else if (root && *path == '/' && strstr(path, "/cgroup") &&
           snprintf(moved, sizeof moved, "%s%s", root, path) < PATH_MAX)
    path = moved;
  return ((__typeof__(&fopen))dlsym(RTLD_NEXT, "fopen"))(path, mode);
}
