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

// Returns how many files it removed.
static int clear_previous(const char *previous, const char *name, const char *input, report *r) {
  const listing l = list_folder(previous, r);
  char path[PATH_MAX];
  for (int n = 0; n < l.count && input; n++)
    if (number_of_file(l.entries[n]->d_name, name) != NOT_OURS &&
        is_same_file(join(path, previous, l.entries[n]->d_name), input))
      refuse(r,
             "this run would replace %s, which it starts from; copy that file elsewhere, or "
             "choose another name or folder",
             path);
  int removed = 0;
  for (int n = 0; n < l.count && is_clean(r); n++) {
    if (number_of_file(l.entries[n]->d_name, name) == NOT_OURS)
      continue;
    if (unlink(join(path, previous, l.entries[n]->d_name)) != 0)
      fail(r, "cannot remove %s: %s", path, strerror(errno));
    removed++;
  }
  free_listing(l);
  return removed;
}

static bool must_move(const char *file, const char *name, int last_kept) {
  const int number = number_of_file(file, name);
  return number > last_kept || (number == INDEX && last_kept < 0);
}

static int count_files_to_move(const config *c, int last_kept, report *r) {
  const listing l = list_folder(c->output.directory, r);
  int count = 0;
  for (int n = 0; n < l.count; n++)
    count += must_move(l.entries[n]->d_name, c->name, last_kept);
  free_listing(l);
  return count;
}

// The newest go first, so that a kill leaves a series with no gap.
static bool move_files(const config *c, int last_kept, const char *folder, report *r) {
  const listing l = list_folder(c->output.directory, r);
  char from[PATH_MAX], to[PATH_MAX];
  for (int n = l.count - 1; n >= 0 && is_clean(r); n--) {
    const char *file = l.entries[n]->d_name;
    if (must_move(file, c->name, last_kept) &&
        rename(join(from, c->output.directory, file), join(to, folder, file)) != 0)
      fail(r, "cannot move %s to %s: %s", file, folder, strerror(errno));
  }
  free_listing(l);
  return is_clean(r);
}

int newest_snapshot(const config *c, report *r) {
  const listing l = list_folder(c->output.directory, r);
  int newest = -1;
  for (int n = 0; n < l.count; n++) {
    const char *file = l.entries[n]->d_name;
    if (number_of_file(file, c->name) >= 0 && strcmp(strrchr(file, '.'), ".vtkhdf") == 0)
      newest = number_of_file(file, c->name);
  }
  free_listing(l);
  return newest;
}

// A marker stands while files move to previous/, so that after a kill the next run finishes the
// move and does not clear the half that has arrived.
static const char *marker_of(const config *c, char path[PATH_MAX]) {
  snprintf(path, PATH_MAX, "%s/.%s.moving", c->output.directory, c->name);
  return path;
}

static bool remove_marker(const config *c, report *r) {
  char marker[PATH_MAX];
  return unlink(marker_of(c, marker)) == 0 || errno == ENOENT ||
         fail(r, "cannot remove %s: %s", marker, strerror(errno));
}

static const char *plural(int count) { return count == 1 ? "" : "s"; }

bool make_way_for_fresh_run(const config *c, const progress *observer, report *r) {
  char previous[PATH_MAX], marker[PATH_MAX];
  join(previous, c->output.directory, "previous");
  const int count = count_files_to_move(c, -1, r);
  if (count == 0)
    return is_clean(r) && remove_marker(c, r);
  const int removed = access(marker_of(c, marker), F_OK) == 0
                          ? 0
                          : clear_previous(previous, c->name, c->initial.file, r);
  if (!is_clean(r))
    return false;
  const int created = creat(marker, 0666);
  if (created < 0 || close(created) != 0 || (mkdir(previous, 0777) != 0 && errno != EEXIST))
    return fail(r, "cannot move files to %s: %s", previous, strerror(errno));
  if (!move_files(c, -1, previous, r))
    return false;
  tell(observer,
       removed > 0 ? "moved %d file%s of an earlier run to %s/, and removed the %d that were there"
                   : "moved %d file%s of an earlier run to %s/",
       count, plural(count), previous, removed);
  return remove_marker(c, r);
}

// Past the highest number there, so that the numbers tell the order.
static bool make_superseded_folder(const config *c, char folder[PATH_MAX], report *r) {
  const listing l = list_folder(c->output.directory, r);
  unsigned highest = 0, number;
  for (int n = 0; n < l.count; n++)
    if (sscanf(l.entries[n]->d_name, "superseded_%9u", &number) == 1 && number > highest)
      highest = number;
  free_listing(l);
  for (number = highest + 1;; number++) { // a run of another name may take one first
    snprintf(folder, PATH_MAX, "%s/superseded_%u", c->output.directory, number);
    if (mkdir(folder, 0777) == 0)
      return is_clean(r);
    if (errno != EEXIST)
      return fail(r, "cannot make %s: %s", folder, strerror(errno));
  }
}

bool supersede_files(const config *c, int last_kept, const progress *observer, report *r) {
  // With no later snapshot, what would move is about to be written again: the profile, or the
  // pictures of a snapshot that a kill cut short.
  const bool moves = last_kept < 0 || newest_snapshot(c, r) > last_kept;
  const int count = moves ? count_files_to_move(c, last_kept, r) : 0;
  char folder[PATH_MAX];
  if (count > 0 && make_superseded_folder(c, folder, r) && move_files(c, last_kept, folder, r))
    tell(observer, "moved %d file%s %s to %s/", count, plural(count),
         last_kept < 0 ? "of an earlier run" : "later than the restart", folder);
  return is_clean(r) && remove_marker(c, r);
}
