// Moving an earlier run's files out of the way. Each function also records the
// config's outputs.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "folder.h"
#include "hdf5/frame_schedule.h"

// The folders, within the output folder, that hold what later runs have displaced: previous/ and
// superseded_N/. Runs of all names share them.
#define SUPERSEDED "superseded_"
enum { PREVIOUS = 0 }; // any other folder goes by its N

typedef struct {
  char path[PATH_MAX];
} aside_folder;

typedef struct {
  int *numbers; // previous/, whether it exists or not, and then from the highest N down
  int count;
} aside_list;

static aside_folder aside_folder_of(const file_prefix *prefix, int number) {
  aside_folder folder;
  snprintf(folder.path, sizeof folder.path, "%s/%s%.0d", prefix->directory,
           number == PREVIOUS ? "previous" : SUPERSEDED, number);
  return folder;
}

// Or 0 for any other name, such as a user's superseded_2_best.
static int number_of_superseded(const char *name) {
  if (!starts_with(name, SUPERSEDED))
    return 0;
  const char *digits = name + strlen(SUPERSEDED);
  const size_t count = strspn(digits, "0123456789");
  return *digits != '0' && count <= 9 && !digits[count] ? (int)strtol(digits, NULL, 10) : 0;
}

static int highest_first(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

// The caller frees the numbers.
static aside_list list_aside_folders(const file_prefix *prefix, report *r) {
  const listing l = list_folder(prefix->directory, r);
  aside_list list = {allocate_or_fail(r, l.count > 0 ? (size_t)l.count + 1 : 1, sizeof(int)), 0};
  if (list.numbers) {
    list.numbers[list.count++] = PREVIOUS;
    for (int n = 0; n < l.count; n++)
      if (number_of_superseded(l.entries[n]->d_name) > 0)
        list.numbers[list.count++] = number_of_superseded(l.entries[n]->d_name);
    qsort(list.numbers + 1, (size_t)list.count - 1, sizeof(int), highest_first);
  }
  free_listing(l);
  return list;
}

// Makes a superseded_N/ past the highest there, so that the numbers tell the order. Returns N.
static int make_superseded_folder(const file_prefix *prefix, report *r) {
  const aside_list list = list_aside_folders(prefix, r);
  int number = list.count > 1 ? list.numbers[1] + 1 : 1;
  free(list.numbers);
  // A run of another name may take one first.
  for (; is_clean(r) && mkdir(aside_folder_of(prefix, number).path, 0777) != 0; number++)
    if (errno != EEXIST)
      fail_to(r, "make", aside_folder_of(prefix, number).path);
  return number;
}

// What cannot be looked at, as when a run of another name has just moved it, does not count.
static double bytes_in(const char *folder) {
  const listing l = list_folder(folder, &(report){0});
  double bytes = 0;
  char path[PATH_MAX];
  struct stat file;
  for (int n = 0; n < l.count; n++)
    if (lstat(join_path(path, folder, l.entries[n]->d_name), &file) == 0 && S_ISREG(file.st_mode))
      bytes += (double)file.st_size;
  free_listing(l);
  return bytes;
}

double bytes_set_aside(const file_prefix *prefix, report *r) {
  const aside_list list = list_aside_folders(prefix, r);
  double bytes = 0;
  for (int n = 0; n < list.count; n++)
    bytes += bytes_in(aside_folder_of(prefix, list.numbers[n]).path);
  free(list.numbers);
  return bytes;
}

// A rename keeps these. The inode alone could have passed to a later file.
static bool lies_at(const followed_file *file, const char *path) {
  const struct stat *known = &file->status;
  struct stat there;
  return stat(path, &there) == 0 && there.st_dev == known->st_dev &&
         there.st_ino == known->st_ino && there.st_size == known->st_size &&
         memcmp(&there.st_mtim, &known->st_mtim, sizeof there.st_mtim) == 0;
}

static bool find_set_aside(followed_file *file, const file_prefix *prefix) {
  const aside_list list = list_aside_folders(prefix, &(report){0});
  char path[PATH_MAX];
  bool found = false;
  for (int n = 0; n < list.count && !found; n++)
    found = lies_at(
        file, join_path(path, aside_folder_of(prefix, list.numbers[n]).path, basename(file->path)));
  if (found)
    memcpy(file->path, path, sizeof path);
  free(list.numbers);
  return found;
}

const char *follow_file(followed_file *file, const char *path, const file_prefix *prefix) {
  if (*file->path && !lies_at(file, path) && find_set_aside(file, prefix))
    return file->path;
  // The name to look for is that of the file itself, and not of a link to it.
  if (path != file->path && (!realpath(path, file->path) || stat(path, &file->status) != 0))
    *file->path = '\0';
  return path;
}

// A restart and --render set aside only pieces of a run, and leave its index and its record. A
// whole run has one of those, a data set or a journal, unless its profile is all that it wrote.
static bool is_whole_run(const run_files *files) {
  return count_of_kind(files, FILE_INDEX) + count_of_kind(files, FILE_RECORD) +
                 count_of_kind(files, FILE_DATASET) + count_of_kind(files, FILE_JOURNAL) >
             0 ||
         count_of_kind(files, FILE_PROFILE) == files->count;
}

static bool holds(const run_files *files, const struct stat *wanted) {
  char path[PATH_MAX];
  struct stat file;
  for (int n = 0; n < files->count; n++)
    if (stat(join_path(path, files->folder, files->items[n].name), &file) == 0 &&
        file.st_dev == wanted->st_dev && file.st_ino == wanted->st_ino)
      return true;
  return false;
}

// From the last name back, so that a kill leaves the record that tells the rest.
static bool delete_files(const run_files *files, report *r) {
  char path[PATH_MAX];
  for (int n = files->count - 1; n >= 0; n--)
    if (unlink(join_path(path, files->folder, files->items[n].name)) != 0)
      return fail_to(r, "remove", path);
  (void)rmdir(files->folder); // it stays if it holds anything else
  return true;
}

// Deletes the earlier runs that output.keep has no room for. Nothing else deletes a run's files.
// The run that holds the file `spared` stays in any case. That may be NULL.
static bool delete_surplus_runs(const output_context *c, const struct stat *spared, report *r) {
  if (c->output->keep == UNSET)
    return is_clean(r);
  // The list only grows, since pieces have no record, but come after the run that they are of.
  output_list outputs = list_outputs(c, r);
  const aside_list folders = list_aside_folders(&c->output->prefix, r);
  int64_t runs = 0;
  for (int n = 0; n < folders.count && is_clean(r); n++) {
    const aside_folder folder = aside_folder_of(&c->output->prefix, folders.numbers[n]);
    learn_outputs(&outputs, c, folder.path, r);
    run_files files = list_run_files(folder.path, &outputs, r);
    runs += files.count > 0 && (folders.numbers[n] == PREVIOUS || is_whole_run(&files));
    if (is_clean(r) && files.count > 0 && (runs > c->output->keep || c->output->keep == 0)) {
      if (spared && holds(&files, spared))
        tell(c->progress, "keeping the run in %s/, since initial.file is among its files",
             folder.path);
      else if (delete_files(&files, r))
        tell(c->progress,
             "deleted %d file%s from %s/, since output.keep is %lld; earlier runs now hold %s",
             files.count, plural(files.count), folder.path, (long long)c->output->keep,
             bytes_text(bytes_set_aside(&c->output->prefix, r)).text);
    }
    free_run_files(&files);
  }
  free(folders.numbers);
  free(outputs.items);
  return is_clean(r);
}

static int count_of(file_fate wanted, const run_files *files) {
  int count = 0;
  for (int n = 0; n < files->count; n++)
    count += files->items[n].fate == wanted;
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

// The newest go first, so that a kill leaves a series with no gap.
static bool carry_out(const run_files *files, const output_context *c, int destination,
                      const char *which, report *r) {
  const aside_folder folder = aside_folder_of(&c->output->prefix, destination);
  char from[PATH_MAX], to[PATH_MAX];
  for (int n = files->count - 1; n >= 0 && is_clean(r); n--) {
    join_path(from, files->folder, files->items[n].name);
    join_path(to, folder.path, files->items[n].name);
    if (files->items[n].fate == IS_COPIED)
      copy_file(from, to, r);
    else if (files->items[n].fate == MOVES)
      move_file(from, to, folder.path, r);
  }
  const int moved = count_of(MOVES, files), copied = count_of(IS_COPIED, files);
  short_text copies = {""};
  if (copied > 0)
    snprintf(copies.text, sizeof copies.text, ", and copied %d table%s,", copied, plural(copied));
  if (is_clean(r) && moved + copied > 0)
    tell(c->progress, "moved %d file%s %s%s to %s/; earlier runs now hold %s", moved, plural(moved),
         which, copies.text, folder.path, bytes_text(bytes_set_aside(&c->output->prefix, r)).text);
  return is_clean(r);
}

static bool supersede(const run_files *files, const output_context *c, const char *which,
                      report *r) {
  return is_clean(r) &&
         (count_of(STAYS, files) == files->count ||
          carry_out(files, c, make_superseded_folder(&c->output->prefix, r), which, r));
}

// While a whole run moves into or out of previous/, a marker holds the number of the folder that it
// goes to. After a kill the next run finishes the move, and so does not take the halves for two.
enum { NO_MOVE = -1 };

static int read_marker(const output_context *c, report *r) {
  const file_name name = name_file(&c->output->prefix, FILE_MARKER, 0, NULL);
  FILE *in = fopen(name.final, "re");
  if (!in && errno == ENOENT)
    return NO_MOVE;
  char digits[10];
  const long number = in && fgets(digits, sizeof digits, in) ? strtol(digits, NULL, 10) : PREVIOUS;
  if (!close_read_file(in))
    fail_to(r, "read", name.final);
  return (int)number;
}

static bool set_marker(const output_context *c, int destination, report *r) {
  const file_name name = name_file(&c->output->prefix, FILE_MARKER, 0, NULL);
  if (!is_clean(r))
    return false;
  if (destination == NO_MOVE)
    return remove_if_there(name.final, r);
  FILE *out = begin_file(&name, r);
  if (out)
    fprintf(out, "%d\n", destination);
  return end_file(out, &name, r);
}

// `unfinished` is the marker's number.
static void shift_runs(const run_files *last, const run_files *before, int unfinished,
                       const output_context *c, report *r) {
  // A record alone is no run.
  const bool has_last = last->count > count_of_kind(last, FILE_RECORD);
  if (unfinished > PREVIOUS || (unfinished == NO_MOVE && has_last && before->count > 0)) {
    const int number =
        unfinished > PREVIOUS ? unfinished : make_superseded_folder(&c->output->prefix, r);
    if (set_marker(c, number, r))
      carry_out(before, c, number, "from previous/", r);
  }
  if ((has_last || unfinished == PREVIOUS) && set_marker(c, PREVIOUS, r))
    carry_out(last, c, PREVIOUS, "of an earlier run", r);
  set_marker(c, NO_MOVE, r);
}

static void set_last_run_aside(const output_context *c, const char *restart, report *r) {
  const aside_folder previous = aside_folder_of(&c->output->prefix, PREVIOUS);
  const int unfinished = read_marker(c, r);
  // One list serves both moves, so that whatever enters previous/ has been cleared out of it.
  output_list outputs = list_outputs(c, r);
  learn_outputs(&outputs, c, c->output->prefix.directory, r);
  learn_outputs(&outputs, c, previous.path, r);
  if (unfinished > PREVIOUS)
    learn_outputs(&outputs, c, aside_folder_of(&c->output->prefix, unfinished).path, r);
  run_files last = list_run_files(c->output->prefix.directory, &outputs, r),
            before = list_run_files(previous.path, &outputs, r);
  // A restart goes on reading its snapshot, which must therefore stay where it is.
  struct stat snapshot;
  if (!restart || stat(restart, &snapshot) != 0 || !holds(&before, &snapshot))
    shift_runs(&last, &before, unfinished, c, r);
  else if (supersede(&last, c, "of an earlier run", r) && unfinished == PREVIOUS)
    set_marker(c, NO_MOVE, r);
  free_run_files(&before);
  free_run_files(&last);
  free(outputs.items);
}

bool make_way_for_series(const output_context *c, const char *restart, report *r) {
  struct stat initial_file; // by which it is known wherever it moves
  const bool has_initial_file =
      c->problem->initial.file && stat(c->problem->initial.file, &initial_file) == 0;
  set_last_run_aside(c, restart, r);
  // A restart's output.keep may be one that its snapshot stored, for another folder.
  if (!restart)
    delete_surplus_runs(c, has_initial_file ? &initial_file : NULL, r);
  const output_list outputs = list_outputs(c, r);
  write_record(&outputs, c, r);
  free(outputs.items);
  return is_clean(r);
}

// The config's, and those that the run in its folder has had so far.
static output_list record_all_outputs(const output_context *c, report *r) {
  output_list outputs = list_outputs(c, r);
  learn_outputs(&outputs, c, c->output->prefix.directory, r);
  write_record(&outputs, c, r);
  return outputs;
}

static int frames_before(kept_past kept, const output_settings *output, const char *movie,
                         report *r) {
  char key[sizeof(file_part) + sizeof "output.movies."];
  snprintf(key, sizeof key, "output.movies.%s", movie);
  frame_schedule schedule = {.key = key};
  if (kept.snapshot)
    load_schedule(kept.snapshot, &schedule, r);
  for (int n = 0; kept.schedules && n < output->movies.count; n++)
    schedule = strcmp(kept.schedules[n].key, key) == 0 ? kept.schedules[n] : schedule;
  return schedule.next;
}

// Returns whether anything is at stake but files that are about to be written again: the profile,
// or the images of a snapshot that a kill cut short. An MP4 is at stake, or one that stayed could
// pass for the longer movie's.
static bool keep_the_past(run_files *files, const output_context *c, kept_past kept, report *r) {
  output_list own = list_outputs(c, r);
  const char *movie = NULL;
  int frames = 0;
  bool is_at_stake = false;
  for (int n = 0; n < files->count; n++) {
    const output_file file = files->items[n].is;
    if (file.kind == FILE_FRAME && file.part != movie) {
      movie = file.part;
      frames = frames_before(kept, c->output, movie, r);
    }
    const bool has_snapshots_number = file.kind == FILE_SNAPSHOT || file.kind == FILE_IMAGE;
    if (file.kind == FILE_INDEX || file.kind == FILE_RECORD ||
        (has_snapshots_number && file.number <= kept.number) ||
        (file.kind == FILE_FRAME && file.number < frames))
      files->items[n].fate = STAYS;
    if ((file.kind == FILE_TABLE && has_output(&own, FILE_TABLE, file.part)) ||
        (file.kind == FILE_DATASET && c->output->dataset.is_given))
      files->items[n].fate = IS_COPIED;
    is_at_stake |=
        files->items[n].fate != STAYS && file.kind != FILE_PROFILE && file.kind != FILE_IMAGE;
  }
  free(own.items);
  return is_at_stake;
}

bool supersede_later_files(const output_context *c, kept_past kept, report *r) {
  output_list outputs = record_all_outputs(c, r);
  run_files files = list_run_files(c->output->prefix.directory, &outputs, r);
  if (keep_the_past(&files, c, kept, r))
    supersede(&files, c, kept.snapshot ? "later than the restart" : "later than the restored flow",
              r);
  free_run_files(&files);
  free(outputs.items);
  // What a kill left of a run on its way to previous/ is now a run of its own.
  return read_marker(c, r) == PREVIOUS ? set_marker(c, NO_MOVE, r) : is_clean(r);
}

bool supersede_pictures(const output_context *c, const picture_settings *drawn, report *r) {
  output_list outputs = record_all_outputs(c, r);
  run_files files = list_run_files(c->output->prefix.directory, &outputs, r);
  for (int n = 0; n < files.count; n++) {
    const output_file file = files.items[n].is;
    const bool is_picture =
        file.kind == FILE_IMAGE || file.kind == FILE_FRAME || file.kind == FILE_MOVIE;
    files.items[n].fate = is_picture && strcmp(file.part, drawn->name) == 0 ? MOVES : STAYS;
  }
  supersede(&files, c, "that will be drawn again", r);
  free_run_files(&files);
  free(outputs.items);
  return is_clean(r);
}
