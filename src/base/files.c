#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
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

bool write_at(int file, const void *data, size_t bytes, uint64_t offset) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t written =
        pwrite(file, (const char *)data + done, bytes - done, (off_t)(offset + done));
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

bool check_room(const char *folder, const char *thing, double bytes, report *r) {
  struct statvfs disk;
  if (statvfs(folder, &disk) != 0)
    return fail_to(r, "find the free space in", folder);
  const double available = (double)disk.f_bavail * (double)disk.f_frsize;
  return bytes <= available || disk.f_blocks == 0 ||
         fail(r, "no space on the disk: %s needs %s, but %s has %s free", thing,
              bytes_text(bytes).text, folder, bytes_text(available).text);
}

bool close_read_file(FILE *file) { return file && !(ferror(file) | (fclose(file) != 0)); }

bool remove_if_there(const char *path, report *r) {
  return unlink(path) == 0 || errno == ENOENT || fail_to(r, "remove", path);
}

bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

listing list_folder(const char *path, report *r) {
  listing l = {0};
  l.count = scandir(path, &l.entries, NULL, alphasort);
  if (l.count < 0 && errno != ENOENT && errno != ENOTDIR)
    fail_to(r, "list", path);
  return l;
}

void free_listing(listing l) {
  for (int n = 0; n < l.count; n++)
    free(l.entries[n]);
  free(l.entries);
}

const char *join_path(char path[PATH_MAX], const char *folder, const char *file) {
  return snprintf(path, PATH_MAX, "%s/%s", folder, file) < PATH_MAX ? path : "";
}

bool copy_file(const char *from, const char *to, report *r) {
  const int in = open(from, O_RDONLY | O_CLOEXEC);
  const int out = in < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  ssize_t sent = out < 0 ? -1 : 1;
  while (sent > 0)
    sent = sendfile(out, in, NULL, 1 << 30);
  if (sent < 0 || fsync(out) != 0)
    fail(r, "cannot copy %s to %s: %s", from, to, strerror(errno));
  const bool in_failed = in >= 0 && close(in) != 0, out_failed = out >= 0 && close(out) != 0;
  if (in_failed || out_failed)
    fail(r, "cannot copy %s to %s: %s", from, to, strerror(errno));
  return is_clean(r);
}

bool starts_at_home(const char *path) {
  return path[0] == '~' && (path[1] == '/' || path[1] == '\0');
}

bool expand_home(const char *path, char expanded[PATH_MAX], report *r) {
  const bool at_home = starts_at_home(path);
  const char *home = at_home ? getenv("HOME") : "";
  if (!home || (at_home && !*home))
    return refuse(r, "%.200s starts with ~, but the environment variable HOME is not set", path);
  return snprintf(expanded, PATH_MAX, "%s%s", home, path + at_home) < PATH_MAX ||
         refuse(r, "the path %.200s... is too long", path);
}
