// Making the output folder, and keeping a second run of the same name out of it.
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "folder.h"

static bool make_folders(folder_lock *l) {
  char path[PATH_MAX];
  for (const char *end = l->directory; *end;) {
    end += strspn(end, "/");
    end += strcspn(end, "/");
    snprintf(path, sizeof path, "%.*s", (int)(end - l->directory), l->directory);
    if (mkdir(path, 0777) == 0)
      l->folders_made++;
    else if (errno != EEXIST)
      return false;
  }
  return true;
}

static void name_lock(const file_prefix *prefix, char path[PATH_MAX]) {
  snprintf(path, PATH_MAX, "%s/.%s.lock", prefix->directory, prefix->name);
}

bool has_lock_file(const file_prefix *prefix) {
  char path[PATH_MAX];
  name_lock(prefix, path);
  return access(path, F_OK) == 0;
}

// The system drops the lock of a process that dies. A file system without locks gives no
// protection.
static bool take_lock(folder_lock *l, const file_prefix *prefix, report *r) {
  char path[PATH_MAX];
  name_lock(prefix, path);
  for (;;) {
    l->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (l->lock < 0)
      return refuse(r, "cannot write in the output folder %s: %s", l->directory, strerror(errno));
    const bool is_taken = flock(l->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat held;
    if (!is_taken && (fstat(l->lock, &held) != 0 || held.st_nlink > 0))
      break;
    close(l->lock); // taken, or removed by a holder that has just ended
    if (is_taken)
      return refuse(r,
                    "another run named \"%s\" is still writing to %s; wait for it, or choose "
                    "another name or folder",
                    prefix->name, l->directory);
  }
  memcpy(l->lock_path, path, sizeof path);
  return true;
}

bool lock_folder(folder_lock *l, const file_prefix *prefix, double first_snapshot_bytes,
                 report *r) {
  snprintf(l->directory, sizeof l->directory, "%s", prefix->directory);
  l->working_directory = open(".", O_PATH | O_CLOEXEC);
  if (l->working_directory < 0 || !make_folders(l))
    return refuse(r, "cannot make the output folder %s: %s", l->directory, strerror(errno));
  if (!take_lock(l, prefix, r))
    return false;
  for (int n = 0; n < FILE_KINDS * MAX_WRITERS; n++) {
    file_name name;
    name_temporary_file(&name, prefix, (file_kind)(n / MAX_WRITERS), n % MAX_WRITERS);
    if (unlink(name.temporary) != 0 && errno != ENOENT)
      return fail_to(r, "remove", name.temporary);
  }
  return check_room(l->directory, "a snapshot", first_snapshot_bytes, r);
}

void unlock_folder(folder_lock *l) {
  if (*l->lock_path) {
    (void)unlinkat(l->working_directory, l->lock_path, 0); // one that stays does no harm
    close(l->lock);
  }
  for (char *path = l->directory;
       l->folders_made > 0 && unlinkat(l->working_directory, path, AT_REMOVEDIR) == 0;
       l->folders_made--)
    path = dirname(path);
  if (*l->directory && l->working_directory >= 0)
    close(l->working_directory);
  *l = (folder_lock){0};
}
