// Preloaded into flowinit, to make its disk fail. The environment says how:
//   FULL_AT=N      the Nth call of pwrite, fsync or rename, and all later, find the disk full
//   KILL_AT=N      the process is killed just before that call
//   FREE_BYTES=N   the disk reports this much room
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static long setting(const char *name) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : 0;
}

static bool is_full(void) {
  static atomic_long calls;
  const long call = ++calls;
  if (call == setting("KILL_AT"))
    raise(SIGKILL);
  if (setting("FULL_AT") == 0 || call < setting("FULL_AT"))
    return false;
  errno = ENOSPC;
  return true;
}

ssize_t pwrite(int file, const void *data, size_t bytes, off_t offset) {
  return is_full() ? -1 : REAL(pwrite)(file, data, bytes, offset);
}

ssize_t pwrite64(int file, const void *data, size_t bytes, off64_t offset) {
  return pwrite(file, data, bytes, offset);
}

int fsync(int file) { return is_full() ? -1 : REAL(fsync)(file); }

int rename(const char *from, const char *to) { return is_full() ? -1 : REAL(rename)(from, to); }

int statvfs(const char *path, struct statvfs *disk) {
  const int status = REAL(statvfs)(path, disk);
  if (status == 0 && setting("FREE_BYTES") > 0)
    disk->f_bavail = (fsblkcnt_t)setting("FREE_BYTES") / disk->f_frsize;
  return status;
}
