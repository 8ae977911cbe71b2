#include "machine.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NUMBERS_SIZE = 64 };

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

static bool read_file_in(const char *folder, const char *file, const char *label,
                         char text[NUMBERS_SIZE]) {
  char path[PATH_MAX];
  return snprintf(path, sizeof path, "%s/%s", folder, file) < PATH_MAX &&
         read_labelled(path, label, text, NUMBERS_SIZE);
}

static double read_number(const char *folder, const char *file, const char *label,
                          double otherwise) {
  char text[NUMBERS_SIZE], *end;
  if (!read_file_in(folder, file, label, text))
    return otherwise;
  const double number = (double)strtoull(text, &end, 10);
  return end > text ? number : otherwise;
}

void read_processor_name(char *name, size_t size) {
  read_labelled("/proc/cpuinfo", "model name", name, size);
}

// sysconf tells a whole socket's cache, even to a guest with two of its cores. This takes one
// last-level cache for every eight threads, as on chiplet processors, up to the socket's.
size_t reachable_cache(int threads) {
  const size_t one =
      1024 * (size_t)read_number("/sys/devices/system/cpu/cpu0/cache/index3", "size", "", 0);
  const size_t reached = one * (size_t)((threads + 7) / 8);
  const long socket = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return socket > 0 && (one == 0 || (size_t)socket < reached) ? (size_t)socket : reached;
}

// What a cgroup leaves of one resource. The files' names are those of Linux's Documentation:
// admin-guide/cgroup-v2.rst, admin-guide/cgroup-v1/memory.rst and scheduler/sched-bwc.rst.
typedef double cgroup_limit(const char *folder, bool is_version_1);

typedef struct {
  const char *limit, *usage, *active_cache, *inactive_cache;
} memory_names;

static const memory_names MEMORY_V1 = {"memory.limit_in_bytes", "memory.usage_in_bytes",
                                       "total_active_file ", "total_inactive_file "};
static const memory_names MEMORY_V2 = {"memory.max", "memory.current", "active_file ",
                                       "inactive_file "};

// Cached files are dropped before the limit is met, so they do not count as used.
static double memory_in_cgroup(const char *folder, bool is_version_1) {
  const memory_names *v = is_version_1 ? &MEMORY_V1 : &MEMORY_V2;
  const double cache = read_number(folder, "memory.stat", v->active_cache, 0) +
                       read_number(folder, "memory.stat", v->inactive_cache, 0);
  const double used = fmax(0, read_number(folder, v->usage, "", 0) - cache);
  return fmax(0, read_number(folder, v->limit, "", INFINITY) - used);
}

// The CPU time that is allowed in each period, over the period. No limit is "max" or -1.
static double cores_in_cgroup(const char *folder, bool is_version_1) {
  char text[NUMBERS_SIZE] = "", *rest;
  read_file_in(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", "", text);
  const double quota = (double)strtoll(text, &rest, 10);
  const double period = is_version_1 ? read_number(folder, "cpu.cfs_period_us", "", 0)
                                     : (double)strtoll(rest, NULL, 10);
  return quota > 0 && period > 0 ? quota / period : INFINITY;
}

// `controller` is "" in version 2, which has one tree for all.
static double least_in_ancestry(cgroup_limit *limit, const char *controller, char *group) {
  double least = INFINITY;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "/sys/fs/cgroup/%s%s", controller, group) < PATH_MAX)
      least = fmin(least, limit(folder, *controller != '\0'));
  }
  return least;
}

// Each line is ID:CONTROLLERS:GROUP, with commas between the controllers. Version 2 names none.
static double least_in_cgroups(cgroup_limit *limit, const char *controller) {
  FILE *file = fopen("/proc/self/cgroup", "r");
  if (!file)
    return INFINITY;
  double least = INFINITY;
  for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
    for (const char *name; group && (name = strsep(&controllers, ","));)
      if (!*name || strcmp(name, controller) == 0)
        least = fmin(least, least_in_ancestry(limit, name, group));
  }
  fclose(file);
  return least;
}

// Past a batch job's or a container's limit, the process is killed unwarned.
size_t available_memory(void) {
  const double bytes = fmin(1024 * read_number("/proc", "meminfo", "MemAvailable:", INFINITY),
                            least_in_cgroups(memory_in_cgroup, "memory"));
  return bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

double cores_in_quota(void) { return least_in_cgroups(cores_in_cgroup, "cpu"); }
