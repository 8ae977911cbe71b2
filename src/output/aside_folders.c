#include "aside_folders.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"

#define SUPERSEDED "superseded_"

aside_folder aside_folder_of(const config *c, int number) {
  aside_folder folder;
  snprintf(folder.path, sizeof folder.path, "%s/%s%.0d", c->output.prefix.directory,
           number == PREVIOUS ? "previous" : SUPERSEDED, number);
  return folder;
}

// Or 0 for any other name, such as a user's superseded_2_best.
static int number_of_superseded(const char *name) {
  if (strncmp(name, SUPERSEDED, strlen(SUPERSEDED)) != 0)
    return 0;
  const char *digits = name + strlen(SUPERSEDED);
  const size_t count = strspn(digits, "0123456789");
  return *digits != '0' && count <= 9 && !digits[count] ? (int)strtol(digits, NULL, 10) : 0;
}

static int highest_first(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

aside_list list_aside_folders(const config *c, report *r) {
  const listing l = list_folder(c->output.prefix.directory, r);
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

int make_superseded_folder(const config *c, report *r) {
  const aside_list list = list_aside_folders(c, r);
  int number = list.count > 1 ? list.numbers[1] + 1 : 1;
  free(list.numbers);
  // A run of another name may take one first.
  for (; is_clean(r) && mkdir(aside_folder_of(c, number).path, 0777) != 0; number++)
    if (errno != EEXIST)
      fail(r, "cannot make %s: %s", aside_folder_of(c, number).path, strerror(errno));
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

double bytes_set_aside(const config *c, report *r) {
  const aside_list list = list_aside_folders(c, r);
  double bytes = 0;
  for (int n = 0; n < list.count; n++)
    bytes += bytes_in(aside_folder_of(c, list.numbers[n]).path);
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

static bool find_set_aside(followed_file *file, const config *c) {
  const aside_list list = list_aside_folders(c, &(report){0});
  char path[PATH_MAX];
  bool found = false;
  for (int n = 0; n < list.count && !found; n++)
    found = lies_at(
        file, join_path(path, aside_folder_of(c, list.numbers[n]).path, basename(file->path)));
  if (found)
    memcpy(file->path, path, sizeof path);
  free(list.numbers);
  return found;
}

const char *follow_file(followed_file *file, const char *path, const config *c) {
  if (*file->path && !lies_at(file, path) && find_set_aside(file, c))
    return file->path;
  // The name to look for is that of the file itself, and not of a link to it.
  if (path != file->path && (!realpath(path, file->path) || stat(path, &file->status) != 0))
    *file->path = '\0';
  return path;
}
