// A run's files in its output folder: their names, the lock, and how one comes to exist.
#ifndef FLOWINIT_FOLDER_H
#define FLOWINIT_FOLDER_H

#include <limits.h>

#include "config/config.h"

typedef enum { FILE_SNAPSHOT, FILE_IMAGE, FILE_INDEX, FILE_PROFILE, FILE_KINDS } file_kind;

typedef struct {
  char final[PATH_MAX], temporary[PATH_MAX];
} file_name;

// `number` is that of a snapshot or an image, and `image` a position in image_names.
void name_file(file_name *, const config *, file_kind, int number, int image);

bool fail_to_write(report *, const file_name *, const char *cause);
bool sync_file(const file_name *, report *);

// Gives a synced temporary file its final name; or removes it, if the report holds a failure.
bool publish_file(const file_name *, report *);

// The same for a file written through stdio. `end_file` takes the NULL of a failed beginning.
FILE *begin_file(const file_name *, report *);
bool end_file(FILE *, const file_name *, report *);

typedef struct {
  char lock_path[PATH_MAX]; // "" unless the lock is held
  int lock;
  char directory[PATH_MAX];
  int folders_made;
} folder_lock;

// Makes the folder, takes the run's name in it, and clears temporary files that a kill left.
bool lock_folder(folder_lock *, const config *, double first_snapshot_bytes, report *);
void unlock_folder(folder_lock *); // removes folders that it made and that stayed empty

// Moves the run's files to previous/, but for snapshots and images up to `last_kept` (-1: none).
// Refuses if that would delete `input`, which may be NULL.
bool set_aside_files(const config *, int last_kept, const char *input, report *);

// With a NULL name, the folder must hold one run only. `path` takes PATH_MAX bytes.
bool find_latest_snapshot(const char *directory, const char *name, char *path, report *);

bool is_same_file(const char *a, const char *b);

#endif
