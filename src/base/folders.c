#include "folders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

listing list_folder(const char *path, report *r) {
  listing l = {0};
  l.count = scandir(path, &l.entries, NULL, alphasort);
  if (l.count < 0 && errno != ENOENT && errno != ENOTDIR)
    fail(r, "cannot list %s: %s", path, strerror(errno));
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
