// Making the output folder, and keeping a second run of the same name out of it.
#ifndef FLOWINIT_OUTPUT_LOCK_H
#define FLOWINIT_OUTPUT_LOCK_H

#include <limits.h>

#include "config/config.h"

typedef struct {
  char lock_path[PATH_MAX]; // "" unless the lock is held
  int lock;
  int working_directory; // as it was then: a caller of the library may move on
  char directory[PATH_MAX];
  int folders_made;
} folder_lock;

// Makes the folder, takes the run's name in it, and clears temporary files that a kill left.
bool lock_folder(folder_lock *, const config *, double first_snapshot_bytes, report *);
bool has_lock_file(const config *); // of a live run, or of one that was killed
void unlock_folder(folder_lock *);  // removes folders that it made and that stayed empty

#endif
