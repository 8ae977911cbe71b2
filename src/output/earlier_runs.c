#include "earlier_runs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "aside_folders.h"
#include "frame_schedule.h"
#include "run_files.h"
#include "surplus_runs.h"

typedef enum { MOVES, STAYS, IS_COPIED } fate;

// The run's files in one folder, and what is to become of each.
typedef struct {
  run_files files;
  fate *fates;
} move_plan;

static move_plan plan_to_move_all(const char *folder, const output_list *outputs, report *r) {
  move_plan plan = {list_run_files(folder, outputs, r), NULL};
  plan.fates = allocate_or_fail(r, (size_t)plan.files.count, sizeof *plan.fates);
  plan.files.count = plan.fates ? plan.files.count : 0;
  return plan;
}

static void free_plan(move_plan *plan) {
  free(plan->fates);
  free_run_files(&plan->files);
}

static int count_of(fate wanted, const move_plan *plan) {
  int count = 0;
  for (int n = 0; n < plan->files.count; n++)
    count += plan->fates[n] == wanted;
  return count;
}

// The folder is made only on need, since a run of another name may remove it while it is empty.
static void move_file(const char *from, const char *to, const char *folder, report *r) {
  struct stat there;
  if (lstat(to, &there) == 0)
    fail(r, "cannot move %s to %s/, which has a file of that name", from, folder);
  else if (rename(from, to) != 0 &&
           (errno != ENOENT || (mkdir(folder, 0777) != 0 && errno != EEXIST) ||
            rename(from, to) != 0))
    fail(r, "cannot move %s to %s/: %s", from, folder, strerror(errno));
}

static const char *plural(int count) { return count == 1 ? "" : "s"; }

// The newest go first, so that a kill leaves a series with no gap.
static bool carry_out(const move_plan *plan, const config *c, int destination, const char *which,
                      const progress *observer, report *r) {
  const aside_folder folder = aside_folder_of(c, destination);
  char from[PATH_MAX], to[PATH_MAX];
  for (int n = plan->files.count - 1; n >= 0 && is_clean(r); n--) {
    join_path(from, plan->files.folder, plan->files.items[n].name);
    join_path(to, folder.path, plan->files.items[n].name);
    if (plan->fates[n] == IS_COPIED)
      copy_file(from, to, r);
    else if (plan->fates[n] == MOVES)
      move_file(from, to, folder.path, r);
  }
  const int moved = count_of(MOVES, plan), copied = count_of(IS_COPIED, plan);
  short_text copies = {""};
  if (copied > 0)
    snprintf(copies.text, sizeof copies.text, ", and copied %d table%s,", copied, plural(copied));
  if (is_clean(r) && moved + copied > 0)
    tell(observer, "moved %d file%s %s%s to %s/; earlier runs now hold %s", moved, plural(moved),
         which, copies.text, folder.path, bytes_text(bytes_set_aside(c, r)).text);
  return is_clean(r);
}

static bool supersede(const move_plan *plan, const config *c, const char *which,
                      const progress *observer, report *r) {
  return is_clean(r) && (count_of(STAYS, plan) == plan->files.count ||
                         carry_out(plan, c, make_superseded_folder(c, r), which, observer, r));
}

// While a whole run moves into or out of previous/, a marker holds the number of the folder that it
// goes to. After a kill the next run finishes the move, and so does not take the halves for two.
enum { NO_MOVE = -1 };

static int read_marker(const config *c, report *r) {
  file_name name;
  name_file(&name, &c->output.prefix, FILE_MARKER, 0, NULL);
  FILE *in = fopen(name.final, "re");
  if (!in && errno == ENOENT)
    return NO_MOVE;
  char digits[10];
  const long number = in && fgets(digits, sizeof digits, in) ? strtol(digits, NULL, 10) : PREVIOUS;
  if (!in || ferror(in) | (fclose(in) != 0))
    fail(r, "cannot read %s: %s", name.final, strerror(errno));
  return (int)number;
}

static bool set_marker(const config *c, int destination, report *r) {
  file_name name;
  name_file(&name, &c->output.prefix, FILE_MARKER, 0, NULL);
  if (!is_clean(r))
    return false;
  if (destination == NO_MOVE)
    return unlink(name.final) == 0 || errno == ENOENT ||
           fail(r, "cannot remove %s: %s", name.final, strerror(errno));
  FILE *out = begin_file(&name, r);
  if (out)
    fprintf(out, "%d\n", destination);
  return end_file(out, &name, r);
}

static bool holds_snapshot(const run_files *files, const char *snapshot) {
  char path[PATH_MAX];
  for (int n = 0; n < files->count && snapshot; n++)
    if (is_same_file(join_path(path, files->folder, files->items[n].name), snapshot))
      return true;
  return false;
}

// `unfinished` is the marker's number.
static void shift_runs(const move_plan *last, const move_plan *before, int unfinished,
                       const config *c, const progress *observer, report *r) {
  // A record alone is no run.
  const bool has_last = last->files.count > count_of_kind(&last->files, FILE_RECORD);
  if (unfinished > PREVIOUS || (unfinished == NO_MOVE && has_last && before->files.count > 0)) {
    const int number = unfinished > PREVIOUS ? unfinished : make_superseded_folder(c, r);
    if (set_marker(c, number, r))
      carry_out(before, c, number, "from previous/", observer, r);
  }
  if ((has_last || unfinished == PREVIOUS) && set_marker(c, PREVIOUS, r))
    carry_out(last, c, PREVIOUS, "of an earlier run", observer, r);
  set_marker(c, NO_MOVE, r);
}

static void set_last_run_aside(const config *c, const char *restart, const progress *observer,
                               report *r) {
  const aside_folder previous = aside_folder_of(c, PREVIOUS);
  const int unfinished = read_marker(c, r);
  // One list serves both moves, so that whatever enters previous/ has been cleared out of it.
  output_list outputs = list_outputs(c, r);
  learn_outputs(&outputs, c->output.prefix.directory, r);
  learn_outputs(&outputs, previous.path, r);
  if (unfinished > PREVIOUS)
    learn_outputs(&outputs, aside_folder_of(c, unfinished).path, r);
  move_plan last = plan_to_move_all(c->output.prefix.directory, &outputs, r),
            before = plan_to_move_all(previous.path, &outputs, r);
  // A restart goes on reading its snapshot, which must therefore stay where it is.
  if (!holds_snapshot(&before.files, restart))
    shift_runs(&last, &before, unfinished, c, observer, r);
  else if (supersede(&last, c, "of an earlier run", observer, r) && unfinished == PREVIOUS)
    set_marker(c, NO_MOVE, r);
  free_plan(&before);
  free_plan(&last);
  free_outputs(&outputs);
}

bool make_way_for_series(const config *c, const char *restart, const progress *observer,
                         report *r) {
  struct stat initial_file; // by which it is known wherever it moves
  const bool has_initial_file =
      c->problem.initial.file && stat(c->problem.initial.file, &initial_file) == 0;
  set_last_run_aside(c, restart, observer, r);
  // A restart's output.keep may be one that its snapshot stored, for another folder.
  if (!restart)
    delete_surplus_runs(c, has_initial_file ? &initial_file : NULL, observer, r);
  output_list outputs = list_outputs(c, r);
  if (is_clean(r))
    write_record(&outputs, c, r);
  free_outputs(&outputs);
  return is_clean(r);
}

// The config's, and those that the run in its folder has had so far.
static output_list record_all_outputs(const config *c, report *r) {
  output_list outputs = list_outputs(c, r);
  learn_outputs(&outputs, c->output.prefix.directory, r);
  if (is_clean(r))
    write_record(&outputs, c, r);
  return outputs;
}

static bool goes_on_writing(const output_list *own, const char *table_part) {
  for (int n = 0; n < own->count; n++)
    if (own->items[n].kind == FILE_TABLE && strcmp(own->items[n].part.text, table_part) == 0)
      return true;
  return false;
}

static int frames_before(const char *snapshot, const char *movie, report *r) {
  char key[sizeof(file_part) + sizeof "output.movies."];
  snprintf(key, sizeof key, "output.movies.%s", movie);
  frame_schedule schedule = {.key = key};
  load_schedule(snapshot, &schedule, r);
  return schedule.next;
}

// Returns whether anything is at stake but files that are about to be written again: the profile,
// or the images of a snapshot that a kill cut short. An MP4 is at stake, or one that stayed could
// pass for the longer movie's.
static bool keep_the_past(move_plan *plan, const config *c, const char *kept, int kept_number,
                          report *r) {
  output_list own = list_outputs(c, r);
  const char *movie = NULL;
  int frames = 0;
  bool is_at_stake = false;
  for (int n = 0; n < plan->files.count; n++) {
    const output_file file = plan->files.items[n].is;
    if (file.kind == FILE_FRAME && file.part != movie) {
      movie = file.part;
      frames = frames_before(kept, movie, r);
    }
    const bool has_snapshots_number = file.kind == FILE_SNAPSHOT || file.kind == FILE_IMAGE;
    if (file.kind == FILE_INDEX || file.kind == FILE_RECORD ||
        (has_snapshots_number && file.number <= kept_number) ||
        (file.kind == FILE_FRAME && file.number < frames))
      plan->fates[n] = STAYS;
    if (file.kind == FILE_TABLE && goes_on_writing(&own, file.part))
      plan->fates[n] = IS_COPIED;
    is_at_stake |= plan->fates[n] != STAYS && file.kind != FILE_PROFILE && file.kind != FILE_IMAGE;
  }
  free_outputs(&own);
  return is_at_stake;
}

bool supersede_later_files(const config *c, const char *kept, int kept_number,
                           const progress *observer, report *r) {
  output_list outputs = record_all_outputs(c, r);
  move_plan plan = plan_to_move_all(c->output.prefix.directory, &outputs, r);
  if (keep_the_past(&plan, c, kept, kept_number, r))
    supersede(&plan, c, "later than the restart", observer, r);
  free_plan(&plan);
  free_outputs(&outputs);
  // What a kill left of a run on its way to previous/ is now a run of its own.
  return read_marker(c, r) == PREVIOUS ? set_marker(c, NO_MOVE, r) : is_clean(r);
}

bool supersede_pictures(const config *c, const picture_settings *drawn, const progress *observer,
                        report *r) {
  output_list outputs = record_all_outputs(c, r);
  move_plan plan = plan_to_move_all(c->output.prefix.directory, &outputs, r);
  for (int n = 0; n < plan.files.count; n++) {
    const output_file file = plan.files.items[n].is;
    const bool is_picture =
        file.kind == FILE_IMAGE || file.kind == FILE_FRAME || file.kind == FILE_MOVIE;
    plan.fates[n] = is_picture && strcmp(file.part, drawn->name) == 0 ? MOVES : STAYS;
  }
  supersede(&plan, c, "that will be drawn again", observer, r);
  free_plan(&plan);
  free_outputs(&outputs);
  return is_clean(r);
}
