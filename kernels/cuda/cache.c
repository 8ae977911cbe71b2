// The folder of compiled kernels. An entry is a cubin, then its key, and then a checksum of both.
// It appears by a rename, so that any number of processes may share the folder with no lock.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cuda/gpu.h"

enum { MOST_BYTES = 256 << 20 };

// Entries, and those half written. The folder may hold other files, which are never touched.
#define ENTRY_NAMES "flowinit-*-????????????????.cubin*"

#define FNV_START 0xcbf29ce484222325U

// FNV-1a (Fowler, Noll and Vo).
static uint64_t hashed(uint64_t hash, const char *bytes, size_t size) {
  for (size_t n = 0; n < size; n++)
    hash = (hash ^ (unsigned char)bytes[n]) * 0x100000001b3U;
  return hash;
}

static bool is_set(const char *variable) { return variable && *variable; }

static bool find_entry(const char *name, const char *key, char path[PATH_MAX]) {
  const char *own = getenv("FLOWINIT_CACHE"), *users = getenv("XDG_CACHE_HOME");
  const char *root = is_set(own) ? own : is_set(users) ? users : getenv("HOME");
  return is_set(root) &&
         snprintf(path, PATH_MAX, "%s%s/flowinit-%s-%016llx.cubin", root,
                  root == own     ? ""
                  : root == users ? "/flowinit"
                                  : "/.cache/flowinit",
                  name, (unsigned long long)hashed(FNV_START, key, strlen(key))) < PATH_MAX;
}

cubin read_cached(const char *name, const char *key) {
  char path[PATH_MAX];
  const int file = find_entry(name, key, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (file < 0)
    return (cubin){0};
  struct stat facts;
  uint64_t checksum;
  const size_t size = fstat(file, &facts) == 0 ? (size_t)facts.st_size : 0,
               trailer = strlen(key) + sizeof checksum;
  char *bytes = size > trailer && size < MOST_BYTES ? malloc(size) : NULL;
  bool is_sound = bytes && read(file, bytes, size) == (ssize_t)size;
  if (is_sound) {
    checksum = hashed(FNV_START, bytes, size - sizeof checksum);
    is_sound = memcmp(bytes + size - trailer, key, strlen(key)) == 0 &&
               memcmp(bytes + size - sizeof checksum, &checksum, sizeof checksum) == 0;
    (void)futimens(file, NULL); // marks it as used, where the folder allows that
  }
  if (close(file) == 0 && is_sound)
    return (cubin){bytes, size - trailer};
  free(bytes);
  return (cubin){0};
}

typedef struct {
  const char *name;
  struct stat facts;
} entry;

static int is_entry(const struct dirent *e) { return fnmatch(ENTRY_NAMES, e->d_name, 0) == 0; }

static int newest_first(const void *a, const void *b) {
  const time_t one = ((const entry *)a)->facts.st_mtime, other = ((const entry *)b)->facts.st_mtime;
  return (one < other) - (one > other);
}

// Deletes those that were used longest ago. Another process may have done so already.
static void trim(const char *path) {
  struct dirent **names = NULL;
  const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
            count = folder < 0 ? 0 : scandir(path, &names, is_entry, NULL);
  entry *entries = count > 0 ? calloc((size_t)count, sizeof *entries) : NULL;
  if (entries) {
    for (int n = 0; n < count; n++)
      if (fstatat(folder, entries[n].name = names[n]->d_name, &entries[n].facts, 0) != 0)
        entries[n].facts.st_size = 0;
    qsort(entries, (size_t)count, sizeof *entries, newest_first);
    for (off_t n = 0, total = 0; n < count; n++)
      if ((total += entries[n].facts.st_size) > MOST_BYTES)
        (void)unlinkat(folder, entries[n].name, 0);
  }
  for (int n = 0; n < count; n++)
    free(names[n]);
  free(names);
  free(entries);
  if (folder >= 0)
    (void)close(folder);
}

static bool make_parents(char *path) {
  bool is_made = true;
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    is_made = mkdir(path, 0777) == 0 || errno == EEXIST;
    *slash = '/';
  }
  return is_made;
}

bool write_cached(const char *name, const char *key, cubin code, char *why_not, size_t size) {
  char path[PATH_MAX], partial[PATH_MAX + 8];
  if (!find_entry(name, key, path))
    return snprintf(why_not, size, "there is no folder for the cache: set FLOWINIT_CACHE"), false;
  snprintf(partial, sizeof partial, "%s.XXXXXX", path);
  const int file = make_parents(path) ? mkostemp(partial, O_CLOEXEC) : -1;
  const uint64_t checksum = hashed(hashed(FNV_START, code.bytes, code.size), key, strlen(key));
  const bool is_written = file >= 0 && fchmod(file, 0644) == 0 &&
                          write(file, code.bytes, code.size) == (ssize_t)code.size &&
                          write(file, key, strlen(key)) == (ssize_t)strlen(key) &&
                          write(file, &checksum, sizeof checksum) == sizeof checksum;
  const bool is_kept = file >= 0 && close(file) == 0 && is_written && rename(partial, path) == 0;
  *strrchr(path, '/') = '\0';
  if (!is_kept)
    snprintf(why_not, size, "cannot write to the cache, %.500s: %s", path, strerror(errno));
  if (!is_kept && file >= 0)
    (void)unlink(partial);
  trim(path);
  return is_kept;
}
