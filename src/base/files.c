#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool fail_to_write(report *r, const file_name *name, const char *cause) {
  return fail(r, "cannot write %s: %s", name->final, cause);
}

// Some file systems cannot sync a folder.
static bool sync_path(const char *path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const bool synced = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  return (file < 0 || close(file) == 0) && synced;
}

bool sync_file(const file_name *name, report *r) {
  return sync_path(name->temporary) || fail_to_write(r, name, strerror(errno));
}

bool publish_file(const file_name *name, report *r) {
  file_name copy = *name;
  if (is_clean(r) && (rename(name->temporary, name->final) != 0 || !sync_path(dirname(copy.final))))
    fail_to_write(r, name, strerror(errno));
  if (!is_clean(r))
    (void)unlink(name->temporary); // if it stays, the next run clears it
  return is_clean(r);
}

FILE *begin_file(const file_name *name, report *r) {
  FILE *file = fopen(name->temporary, "we");
  if (!file)
    fail_to_write(r, name, strerror(errno));
  return file;
}

bool end_file(FILE *file, const file_name *name, report *r) {
  if (file && (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0))
    fail_to_write(r, name, strerror(errno));
  if (file && fclose(file) != 0)
    fail_to_write(r, name, strerror(errno));
  return publish_file(name, r);
}

bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}
