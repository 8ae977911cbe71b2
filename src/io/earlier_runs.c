#include "earlier_runs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frame_schedule.h"
#include "run_files.h"

typedef enum { STAYS, MOVES, IS_COPIED } fate;

static int count_of(fate wanted, const fate *fates, const run_files *files) {
  int count = 0;
  for (int n = 0; n < files->listing.count; n++)
    count += fates[n] == wanted;
  return count;
}

// Every file of the run moves. The caller frees the list.
static fate *first_fates(const run_files *files, report *r) {
  const int count = files->listing.count;
  fate *fates = allocate_or_fail(r, count > 0 ? (size_t)count : 0, sizeof *fates);
  for (int n = 0; n < count && fates; n++)
    fates[n] = recognize_entry(files, n).kind == FILE_KINDS ? STAYS : MOVES;
  return fates;
}

// The newest go first, so that a kill leaves a series with no gap.
static bool carry_out(const fate *fates, const run_files *files, const char *folder, report *r) {
  char from[PATH_MAX], to[PATH_MAX];
  for (int n = files->listing.count - 1; n >= 0 && is_clean(r); n--) {
    const char *file = name_of_entry(files, n);
    join_path(from, files->now->output.directory, file);
    join_path(to, folder, file);
    if (fates[n] == IS_COPIED)
      copy_file(from, to, r);
    else if (fates[n] == MOVES && rename(from, to) != 0)
      fail(r, "cannot move %s to %s: %s", file, folder, strerror(errno));
  }
  return is_clean(r);
}

// Returns how many files it removed.
static int clear_previous(const char *previous, const config *c, report *r) {
  run_files files = list_run_files(previous, c, r);
  char path[PATH_MAX];
  for (int n = 0; n < files.listing.count && c->initial.file; n++)
    if (recognize_entry(&files, n).kind != FILE_KINDS &&
        is_same_file(join_path(path, previous, name_of_entry(&files, n)), c->initial.file))
      refuse(r,
             "this run would replace %s, which it starts from; copy that file elsewhere, or "
             "choose another name or folder",
             path);
  int removed = 0;
  for (int n = 0; n < files.listing.count && is_clean(r); n++) {
    if (recognize_entry(&files, n).kind == FILE_KINDS)
      continue;
    if (unlink(join_path(path, previous, name_of_entry(&files, n))) != 0)
      fail(r, "cannot remove %s: %s", path, strerror(errno));
    removed++;
  }
  free_run_files(&files);
  return removed;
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

static void move_to_previous(const fate *fates, const run_files *files, const progress *observer,
                             report *r) {
  const config *c = files->now;
  char previous[PATH_MAX], marker[PATH_MAX];
  join_path(previous, c->output.directory, "previous");
  const int removed = access(marker_of(c, marker), F_OK) == 0 ? 0 : clear_previous(previous, c, r);
  if (!is_clean(r))
    return;
  const int created = creat(marker, 0666), count = count_of(MOVES, fates, files);
  if (created < 0 || close(created) != 0 || (mkdir(previous, 0777) != 0 && errno != EEXIST))
    fail(r, "cannot move files to %s: %s", previous, strerror(errno));
  else if (carry_out(fates, files, previous, r))
    tell(observer,
         removed > 0
             ? "moved %d file%s of an earlier run to %s/, and removed the %d that were there"
             : "moved %d file%s of an earlier run to %s/",
         count, plural(count), previous, removed);
}

bool make_way_for_fresh_run(const config *c, const progress *observer, report *r) {
  run_files files = list_run_files(c->output.directory, c, r);
  fate *fates = first_fates(&files, r);
  if (fates && is_clean(r) && count_of(MOVES, fates, &files) > 0)
    move_to_previous(fates, &files, observer, r);
  free(fates);
  free_run_files(&files);
  return is_clean(r) && remove_marker(c, r);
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

static bool goes_on_writing(const config *c, const char *table) {
  const char *part = table + strlen(c->name) + 1;
  return strcmp(part, "probes.csv") == 0    ? c->output.probes.count > 0
         : strcmp(part, "history.csv") == 0 ? c->output.has_history
                                            : recognize_file(c, table).kind == FILE_TABLE;
}

// Returns whether anything is at stake but files that are about to be written again: the profile,
// or the images of a snapshot that a kill cut short.
static bool keep_the_past(fate *fates, const run_files *files, const char *kept, int kept_number,
                          report *r) {
  frame_schedule schedule = {0};
  bool is_at_stake = false;
  for (int n = 0; n < files->listing.count; n++) {
    const output_file file = recognize_entry(files, n);
    if (file.kind == FILE_FRAME && schedule.key != file.movie->key) {
      schedule = (frame_schedule){.key = file.movie->key};
      load_schedule(kept, &schedule, r);
    }
    const bool has_snapshots_number = file.kind == FILE_SNAPSHOT || file.kind == FILE_IMAGE;
    if (file.kind == FILE_INDEX || (has_snapshots_number && file.number <= kept_number) ||
        (file.kind == FILE_FRAME && file.number < schedule.next))
      fates[n] = STAYS;
    if (file.kind == FILE_TABLE && goes_on_writing(files->now, name_of_entry(files, n)))
      fates[n] = IS_COPIED;
    is_at_stake |= fates[n] != STAYS && (file.kind == FILE_SNAPSHOT || file.kind == FILE_FRAME ||
                                         file.kind == FILE_TABLE);
  }
  return is_at_stake;
}

static void move_to_superseded(const fate *fates, const run_files *files, const char *which,
                               const progress *observer, report *r) {
  const int moved = count_of(MOVES, fates, files), copied = count_of(IS_COPIED, fates, files);
  char folder[PATH_MAX];
  short_text copies = {""};
  if (copied > 0)
    snprintf(copies.text, sizeof copies.text, ", and copied %d table%s,", copied, plural(copied));
  if (moved + copied > 0 && is_clean(r) && make_superseded_folder(files->now, folder, r) &&
      carry_out(fates, files, folder, r))
    tell(observer, "moved %d file%s %s%s to %s/", moved, plural(moved), which, copies.text, folder);
}

bool supersede_files(const config *c, const char *kept, int kept_number, const progress *observer,
                     report *r) {
  run_files files = list_run_files(c->output.directory, c, r);
  fate *fates = first_fates(&files, r);
  if (fates && (!kept || keep_the_past(fates, &files, kept, kept_number, r)))
    move_to_superseded(fates, &files, kept ? "later than the restart" : "of an earlier run",
                       observer, r);
  free(fates);
  free_run_files(&files);
  return is_clean(r) && remove_marker(c, r);
}

bool supersede_movie(const config *c, const picture_settings *movie, const progress *observer,
                     report *r) {
  run_files files = {list_folder(c->output.directory, r), c};
  fate *fates = first_fates(&files, r);
  for (int n = 0; fates && n < files.listing.count; n++)
    fates[n] = recognize_entry(&files, n).movie == movie ? MOVES : STAYS;
  if (fates)
    move_to_superseded(fates, &files, "of the movie as it was", observer, r);
  free(fates);
  free_listing(files.listing);
  return is_clean(r);
}
