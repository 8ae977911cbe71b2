#include "machine.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Copies the value from the first line that starts with `label`, which may be empty.
static bool read_labelled(const char *path, const char *label, char *value, size_t size) {
  FILE *file = fopen(path, "r");
  if (!file)
    return false;
  char line[256];
  bool found = false;
  while (!found && fgets(line, sizeof line, file))
    found = strncmp(line, label, strlen(label)) == 0;
  fclose(file);
  if (found) {
    const char *start = line + strlen(label);
    start += strspn(start, ": \t");
    snprintf(value, size, "%.*s", (int)strcspn(start, "\n"), start);
  }
  return found;
}

static size_t read_number(const char *folder, const char *file, const char *label,
                          size_t otherwise) {
  char path[PATH_MAX], text[32], *end;
  if (snprintf(path, sizeof path, "%s/%s", folder, file) >= PATH_MAX ||
      !read_labelled(path, label, text, sizeof text))
    return otherwise;
  const size_t number = strtoull(text, &end, 10);
  return end > text ? number : otherwise;
}

void read_processor_name(char *name, size_t size) {
  read_labelled("/proc/cpuinfo", "model name", name, size);
}

// sysconf tells a whole socket's cache, even to a guest with two of its cores. This takes one
// last-level cache for every eight threads, as on chiplet processors, up to the socket's.
size_t reachable_cache(int threads) {
  const size_t one = 1024 * read_number("/sys/devices/system/cpu/cpu0/cache/index3", "size", "", 0);
  const size_t reached = one * (size_t)((threads + 7) / 8);
  const long socket = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return socket > 0 && (one == 0 || (size_t)socket < reached) ? (size_t)socket : reached;
}

// The names are those of Documentation/admin-guide/cgroup-v1/memory.rst and cgroup-v2.rst in Linux.
typedef struct {
  const char *mount, *limit, *usage, *active_cache, *inactive_cache;
} cgroup_version;

static const cgroup_version CGROUP_V1 = {"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                         "memory.usage_in_bytes", "total_active_file ",
                                         "total_inactive_file "};
static const cgroup_version CGROUP_V2 = {"/sys/fs/cgroup", "memory.max", "memory.current",
                                         "active_file ", "inactive_file "};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t excess(size_t a, size_t b) { return a - least(a, b); }

// Cached files are dropped before the limit is met, so they do not count as used.
static size_t room_in_cgroup(const cgroup_version *v, const char *folder) {
  const size_t cache = read_number(folder, "memory.stat", v->active_cache, 0) +
                       read_number(folder, "memory.stat", v->inactive_cache, 0);
  const size_t used = excess(read_number(folder, v->usage, "", 0), cache);
  return excess(read_number(folder, v->limit, "", SIZE_MAX), used);
}

static size_t room_in_ancestry(const cgroup_version *v, char *group) {
  size_t room = SIZE_MAX;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", v->mount, group) < PATH_MAX)
      room = least(room, room_in_cgroup(v, folder));
  }
  return room;
}

// Each line is ID:CONTROLLERS:GROUP. Version 2 names no controllers.
static size_t room_in_cgroups(void) {
  FILE *file = fopen("/proc/self/cgroup", "r");
  if (!file)
    return SIZE_MAX;
  size_t room = SIZE_MAX;
  for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
    char *rest = line;
    strsep(&rest, ":");
    const char *controllers = strsep(&rest, ":");
    char *group = strsep(&rest, "\n");
    if (group && (!*controllers || strstr(controllers, "memory")))
      room = least(room, room_in_ancestry(*controllers ? &CGROUP_V1 : &CGROUP_V2, group));
  }
  fclose(file);
  return room;
}

// Past a batch job's or a container's limit, the process is killed unwarned.
size_t available_memory(void) {
  return least(1024 * read_number("/proc", "meminfo", "MemAvailable:", SIZE_MAX / 1024),
               room_in_cgroups());
}
