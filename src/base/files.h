// Files and folders.
#ifndef FLOWINIT_BASE_FILES_H
#define FLOWINIT_BASE_FILES_H

#include <dirent.h>
#include <limits.h>

#include "report.h"

// A file appears under its name only when whole: temporary name, fsync, rename.

typedef struct {
  char final[PATH_MAX], temporary[PATH_MAX];
} file_name;

bool fail_to_write(report *, const file_name *, const char *cause);
bool sync_file(const file_name *, report *);

// Gives a synced temporary file its final name; or removes it, if the report holds a failure.
bool publish_file(const file_name *, report *);

// The same for a file written through stdio. `end_file` takes the NULL of a failed beginning.
FILE *begin_file(const file_name *, report *);
bool end_file(FILE *, const file_name *, report *);

// If this fails, errno says why.
bool write_at(int file, const void *data, size_t bytes, uint64_t offset);

bool check_room(const char *folder, const char *thing, double bytes, report *);

// Closes a file that was opened to be read, or takes the NULL of one that could not be. Returns
// whether all went well; if not, errno says why.
bool close_read_file(FILE *);

bool remove_if_there(const char *path, report *);

bool is_same_file(const char *a, const char *b);

// Listing a folder, and copying a file.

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

// A path that starts with ~/, which a shell leaves as it is in a file or after --option=.

bool starts_at_home(const char *path);

// Copies any path, with $HOME in place of such a ~.
bool expand_home(const char *path, char expanded[PATH_MAX], report *);

#endif
