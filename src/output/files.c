// A file appears under its name only when whole: temporary name, fsync, rename.
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "folder.h"

void name_file(file_name *name, const config *c, file_kind kind, int number, int image) {
  static const char *const kinds[] = {"snapshot", "image", "index", "profile"};
  const char *directory = c->output.directory;
  const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
  char ending[48];
  if (kind == FILE_SNAPSHOT)
    snprintf(ending, sizeof ending, "_%06d.vtkhdf", number);
  else if (kind == FILE_IMAGE)
    snprintf(ending, sizeof ending, "_%s_%06d.png", image_names[image], number);
  else
    snprintf(ending, sizeof ending, "%s", kind == FILE_INDEX ? ".xmf2" : "_profile.csv");
  snprintf(name->final, PATH_MAX, "%s%s%s%s", directory, slash, c->name, ending);
  snprintf(name->temporary, PATH_MAX, "%s/.%s.%s.tmp", directory, c->name, kinds[kind]);
}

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
