// The output folder: the names of a simulation's files, its lock, and the runs that came before it.
#ifndef FLOWINIT_OUTPUT_FOLDER_H
#define FLOWINIT_OUTPUT_FOLDER_H

#include <limits.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/progress.h"
#include "hdf5/frame_schedule.h"
#include "problem/output_settings.h"

struct output_list;

// What is written, and of what.
typedef struct {
  const problem *problem;
  const output_settings *output;
  const ranks *ranks;
  progress *progress;
  char *config_text; // for snapshots to store
  // Calls add_outputs_of for the config that an earlier run stored, if that can be read.
  void (*add_stored_outputs)(struct output_list *, const char *config_text, report *);
} output_context;

// file_names.c
typedef enum {
  FILE_SNAPSHOT, // NAME_000000.vtkhdf
  FILE_INDEX,    // NAME.xmf2
  FILE_PROFILE,  // NAME_profile.csv
  FILE_IMAGE,    // NAME_PART_000000.png, numbered as its snapshot
  FILE_FRAME,    // the same, numbered within its movie
  FILE_MOVIE,    // NAME_PART.mp4
  FILE_TABLE,    // NAME_PART.csv
  FILE_DIAGRAM,  // NAME_PART.png
  FILE_DATASET,  // NAME_dataset.h5
  FILE_JOURNAL,  // .NAME.members, which has those of an ensemble that have ended
  FILE_RECORD,   // .NAME.outputs, which lists the run's PARTs
  FILE_MARKER,   // .NAME.moving, which stands while an earlier run is being moved
  FILE_KINDS
} file_kind;

enum { MAX_WRITERS = 16 }; // of files of one kind at once

// `number` and `part` count only where the name has them.
file_name name_file(const file_prefix *, file_kind, int number, const char *part);

// Gives the name the temporary file of another writer than the first.
void name_temporary_file(file_name *, const file_prefix *, file_kind, int writer);

typedef struct {
  char text[NAME_MAX + 1];
} file_part;

// Of a line's table and diagram for its quantity number `shown`.
file_part part_for_line(const line_settings *, int shown);

// Returns `path`.
const char *name_member_folder(const file_prefix *, int64_t member, char path[PATH_MAX]);

file_part part_for_surface(const char *body_or_side);

// Such as "frame".
const char *word_for_kind(file_kind);

// The reverse of name_file, for a name without its folder. Returns the file's number, which is 0
// for a kind that has none, or -1 if the file is not of this run, kind and part.
int match_file(const char *file, const char *run_name, file_kind, const char *part);

// The N of "_NNNNNN" followed by exactly `extension`, or -1.
int number_in(const char *text, const char *extension);

// lock.c
typedef struct {
  char lock_path[PATH_MAX]; // "" unless the lock is held
  int lock;
  int working_directory; // as it was then: a caller of the library may move on
  char directory[PATH_MAX];
  int folders_made;
} folder_lock;

// Makes the folder, takes the run's name in it, and clears temporary files that a kill left.
bool lock_folder(folder_lock *, const file_prefix *, double first_snapshot_bytes, report *);
bool has_lock_file(const file_prefix *); // of a live run, or of one that was killed
void unlock_folder(folder_lock *);       // removes folders that it made and that stayed empty

// run_files.c
typedef struct {
  file_kind kind;
  file_part part;
} named_output;

// The snapshots, the index and the others that any run may have are implied.
typedef struct output_list {
  const char *run_name;
  named_output *items;
  int count;
} output_list;

// The caller frees the items.
output_list list_outputs(const output_context *, report *);
bool has_output(const output_list *, file_kind, const char *part);
void add_outputs_of(output_list *, const problem *, const output_settings *, report *);

// Into the output folder, unless the report holds a failure. An empty list leaves no record.
bool write_record(const output_list *, const output_context *, report *);

typedef struct {
  file_kind kind; // FILE_KINDS for a file that is not the run's
  int number;
  const char *part; // good until the list next changes
} output_file;

// Finding the files that a run of some name has left in a folder.
// With a NULL name, the folder must hold one run only. `path` takes PATH_MAX bytes.
bool find_latest_snapshot(const char *directory, const char *name, char *path, report *);

// The number of the run's newest snapshot in its folder, or -1 for none.
int newest_snapshot(const file_prefix *, report *);

// Adds the outputs of the run that lies in `folder`: those of its record and, since a run of
// release 1 or a copy of the visible files has no record, those of the config in its newest
// snapshot.
void learn_outputs(output_list *, const output_context *, const char *folder, report *);

typedef enum { MOVES, STAYS, IS_COPIED } file_fate;

typedef struct {
  const char *name; // without the folder
  output_file is;
  file_fate fate; // when its run is set aside
} run_file;

typedef struct {
  const char *folder;
  run_file *items; // in the order of their names
  int count;
  listing listing; // of the whole folder
} run_files;

// Those in the folder that belong to any of these outputs.
run_files list_run_files(const char *folder, const output_list *, report *);
void free_run_files(run_files *);

int count_of_kind(const run_files *, file_kind);

// earlier_runs.c

// For a new series: moves the run of its name to previous/, and the one there to a new
// superseded_N/. `restart` is the snapshot from elsewhere that the series starts with, or NULL for
// a fresh run, which then obeys output.keep.
bool make_way_for_series(const output_context *, const char *restart, report *);

// How far a series had come: at a snapshot of it, or else with these schedules of its movies.
typedef struct {
  int number; // of its last snapshot
  const char *snapshot;
  const frame_schedule *schedules;
} kept_past;

// For a run that goes back there: moves what came after it to a new superseded_N/, with a copy of
// each table that the run goes on writing.
bool supersede_later_files(const output_context *, kept_past, report *);

// Before an image or a movie is drawn again: moves its files to a new superseded_N/.
bool supersede_pictures(const output_context *, const picture_settings *, report *);

// Of all the files in previous/ and each superseded_N/.
double bytes_set_aside(const file_prefix *, report *);

// A file that is known again after a run has moved it to one of those folders.
typedef struct {
  char path[PATH_MAX]; // where it was last seen, or ""
  struct stat status;
} followed_file;

// Where the file that was last seen now lies, if it has been set aside. Otherwise `path`, whose
// file is followed from now on.
const char *follow_file(followed_file *, const char *path, const file_prefix *);

#endif
