// The folders, within the output folder, that hold what later runs have displaced: previous/ and
// superseded_N/. Runs of all names share them.
#ifndef FLOWINIT_OUTPUT_ASIDE_FOLDERS_H
#define FLOWINIT_OUTPUT_ASIDE_FOLDERS_H

#include <limits.h>
#include <sys/stat.h>

#include "config/config.h"

enum { PREVIOUS = 0 }; // any other folder goes by its N

typedef struct {
  char path[PATH_MAX];
} aside_folder;

aside_folder aside_folder_of(const config *, int number);

typedef struct {
  int *numbers; // previous/, whether it exists or not, and then from the highest N down
  int count;
} aside_list;

// The caller frees the numbers.
aside_list list_aside_folders(const config *, report *);

// Makes a superseded_N/ past the highest there, so that the numbers tell the order. Returns N.
int make_superseded_folder(const config *, report *);

// Of all the files in those folders.
double bytes_set_aside(const config *, report *);

// A file that is known again after a run has moved it to one of those folders.
typedef struct {
  char path[PATH_MAX]; // where it was last seen, or ""
  struct stat status;
} followed_file;

// Where the file that was last seen now lies, if it has been set aside. Otherwise `path`, whose
// file is followed from now on.
const char *follow_file(followed_file *, const char *path, const config *);

#endif
