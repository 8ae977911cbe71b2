#include "earlier_runs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file_names.h"

// The index counts as before every snapshot, and the profile as after them all.
enum { NOT_OURS = -2, INDEX = -1, PROFILE = MAX_SNAPSHOTS, DIGITS = 6 };

// The N of "_NNNNNN" followed by exactly `extension`.
static int number_in(const char *text, const char *extension) {
  return *text == '_' && strspn(text + 1, "0123456789") == DIGITS &&
                 strcmp(text + 1 + DIGITS, extension) == 0
             ? (int)strtol(text + 1, NULL, 10)
             : NOT_OURS;
}

static int number_of_file(const char *file, const char *name) {
  if (strncmp(file, name, strlen(name)) != 0)
    return NOT_OURS;
  const char *rest = file + strlen(name);
  if (strcmp(rest, ".xmf2") == 0)
    return INDEX;
  if (strcmp(rest, "_profile.csv") == 0)
    return PROFILE;
  for (int n = 0; n < IMAGE_COUNT && *rest == '_'; n++)
    if (strncmp(rest + 1, image_names[n], strlen(image_names[n])) == 0)
      return number_in(rest + 1 + strlen(image_names[n]), ".png");
  return number_in(rest, ".vtkhdf");
}

typedef struct {
  struct dirent **entries;
  int count;
} listing;

// A folder that does not exist is empty.
static listing list_folder(const char *path, report *r) {
  listing l = {0};
  l.count = scandir(path, &l.entries, NULL, alphasort);
  if (l.count < 0 && errno != ENOENT)
    fail(r, "cannot list %s: %s", path, strerror(errno));
  return l;
}

static void free_listing(listing l) {
  for (int n = 0; n < l.count; n++)
    free(l.entries[n]);
  free(l.entries);
}

static const char *join(char path[PATH_MAX], const char *folder, const char *file) {
  return snprintf(path, PATH_MAX, "%s/%s", folder, file) < PATH_MAX ? path : "";
}

bool find_latest_snapshot(const char *directory, const char *name, char *path, report *r) {
  const listing l = list_folder(directory, r);
  const char *latest = NULL;
  for (int n = 0; n < l.count; n++) {
    const char *file = l.entries[n]->d_name, *tail = strrchr(file, '_');
    if (!tail || number_in(tail, ".vtkhdf") < 0 || (name && number_of_file(file, name) < 0))
      continue;
    if (latest &&
        (strlen(latest) != strlen(file) || strncmp(latest, file, (size_t)(tail - file)) != 0))
      refuse(r, "%s holds several runs, such as %s and %s; choose one with -c or -s name=NAME",
             directory, latest, file);
    latest = file;
  }
  if (latest)
    join(path, directory, latest);
  else
    refuse(r, "there is no snapshot %s_NNNNNN.vtkhdf in %s to restart from", name ? name : "NAME",
           directory);
  free_listing(l);
  return is_clean(r);
}

static void clear_previous(const char *previous, const char *name, const char *input, report *r) {
  const listing l = list_folder(previous, r);
  char path[PATH_MAX];
  for (int n = 0; n < l.count && input; n++)
    if (number_of_file(l.entries[n]->d_name, name) != NOT_OURS &&
        is_same_file(join(path, previous, l.entries[n]->d_name), input))
      refuse(r,
             "this run would replace %s, which it starts from; copy that file elsewhere, or "
             "choose another name or folder",
             path);
  for (int n = 0; n < l.count && is_clean(r); n++)
    if (number_of_file(l.entries[n]->d_name, name) != NOT_OURS &&
        unlink(join(path, previous, l.entries[n]->d_name)) != 0)
      fail(r, "cannot remove %s: %s", path, strerror(errno));
  free_listing(l);
}

static bool must_move(const char *file, const char *name, int last_kept) {
  const int number = number_of_file(file, name);
  return number > last_kept || (number == INDEX && last_kept < 0);
}

static bool has_later_snapshot(listing l, const char *name, int last_kept) {
  for (int n = 0; n < l.count; n++) {
    const char *file = l.entries[n]->d_name;
    if (must_move(file, name, last_kept) && strcmp(strrchr(file, '.'), ".vtkhdf") == 0)
      return true;
  }
  return false;
}

// A marker stands while files move, so that after a kill the next run finishes the move and does
// not clear the half that has arrived.
bool set_aside_files(const config *c, int last_kept, const char *input, report *r) {
  const char *directory = c->output.directory;
  char previous[PATH_MAX], marker[PATH_MAX], from[PATH_MAX], to[PATH_MAX];
  join(previous, directory, "previous");
  snprintf(marker, sizeof marker, "%s/.%s.moving", directory, c->name);
  bool is_ready = access(marker, F_OK) == 0;
  const listing l = list_folder(directory, r);
  // A picture that a kill left without its snapshot is not worth the run in previous/.
  const bool moves = is_ready || last_kept < 0 || has_later_snapshot(l, c->name, last_kept);
  for (int n = l.count - 1; n >= 0 && moves && is_clean(r); n--) {
    const char *file = l.entries[n]->d_name;
    if (!must_move(file, c->name, last_kept))
      continue;
    if (!is_ready)
      clear_previous(previous, c->name, input, r);
    if (!is_clean(r))
      break;
    const int created = is_ready ? -1 : creat(marker, 0666);
    if ((!is_ready && (created < 0 || close(created) != 0)) ||
        (mkdir(previous, 0777) != 0 && errno != EEXIST) ||
        rename(join(from, directory, file), join(to, previous, file)) != 0)
      fail(r, "cannot move %s to %s: %s", file, previous, strerror(errno));
    is_ready = true;
  }
  free_listing(l);
  if (is_ready && is_clean(r) && unlink(marker) != 0)
    fail(r, "cannot remove %s: %s", marker, strerror(errno));
  return is_clean(r);
}
