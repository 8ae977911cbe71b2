// Finding the files that a run of some name has left in a folder.
#ifndef FLOWINIT_RUN_FILES_H
#define FLOWINIT_RUN_FILES_H

#include "base/folders.h"
#include "file_names.h"

// With a NULL name, the folder must hold one run only. `path` takes PATH_MAX bytes.
bool find_latest_snapshot(const char *directory, const char *name, char *path, report *);

// The number of the run's newest snapshot in its folder, or -1 for none.
int newest_snapshot(const config *, report *);

// Which files are a run's depends on the names of its movies and lines. So those of the config
// count, and those of the config in the folder's newest snapshot.
typedef struct {
  listing listing;
  const config *now;
  config earlier;
} run_files;

run_files list_run_files(const char *folder, const config *, report *);
void free_run_files(run_files *);

static inline const char *name_of_entry(const run_files *files, int n) {
  return files->listing.entries[n]->d_name;
}
output_file recognize_entry(const run_files *, int n);

#endif
