// Finding the files that a run of some name has left in a folder.
#ifndef FLOWINIT_OUTPUT_RUN_FILES_H
#define FLOWINIT_OUTPUT_RUN_FILES_H

#include "base/files.h"
#include "output_list.h"

// With a NULL name, the folder must hold one run only. `path` takes PATH_MAX bytes.
bool find_latest_snapshot(const char *directory, const char *name, char *path, report *);

// The number of the run's newest snapshot in its folder, or -1 for none.
int newest_snapshot(const config *, report *);

// Adds the outputs of the run that lies in `folder`: those of its record and, since a run of
// release 1 or a copy of the visible files has no record, those of the config in its newest
// snapshot.
void learn_outputs(output_list *, const char *folder, report *);

typedef struct {
  const char *name; // without the folder
  output_file is;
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

#endif
