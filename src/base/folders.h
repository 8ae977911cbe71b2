// Listing a folder, and copying a file.
#ifndef FLOWINIT_FOLDERS_H
#define FLOWINIT_FOLDERS_H

#include <dirent.h>
#include <limits.h>

#include "report.h"

typedef struct {
  struct dirent **entries; // in the order of their names
  int count;
} listing;

// A folder that does not exist is empty.
listing list_folder(const char *path, report *);
void free_listing(listing);

// Returns `path`, or "" if that is too short.
const char *join_path(char path[PATH_MAX], const char *folder, const char *file);

// The copy is on the disk when this returns.
bool copy_file(const char *from, const char *to, report *);

#endif
