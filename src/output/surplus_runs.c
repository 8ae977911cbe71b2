#include "surplus_runs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "aside_folders.h"
#include "run_files.h"

// A restart and --render set aside only pieces of a run, and leave its index and its record. A
// whole run has one of those, unless its profile is all that it wrote.
static bool is_whole_run(const run_files *files) {
  return count_of_kind(files, FILE_INDEX) + count_of_kind(files, FILE_RECORD) > 0 ||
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
      return fail(r, "cannot remove %s: %s", path, strerror(errno));
  (void)rmdir(files->folder); // it stays if it holds anything else
  return true;
}

bool delete_surplus_runs(const config *c, const struct stat *spared, const progress *observer,
                         report *r) {
  if (c->output.keep == UNSET)
    return is_clean(r);
  // The list only grows, since pieces have no record, but come after the run that they are of.
  output_list outputs = list_outputs(c, r);
  const aside_list folders = list_aside_folders(c, r);
  int64_t runs = 0;
  for (int n = 0; n < folders.count && is_clean(r); n++) {
    const aside_folder folder = aside_folder_of(c, folders.numbers[n]);
    learn_outputs(&outputs, folder.path, r);
    run_files files = list_run_files(folder.path, &outputs, r);
    runs += files.count > 0 && (folders.numbers[n] == PREVIOUS || is_whole_run(&files));
    if (is_clean(r) && files.count > 0 && (runs > c->output.keep || c->output.keep == 0)) {
      if (spared && holds(&files, spared))
        tell(observer, "keeping the run in %s/, since initial.file is among its files",
             folder.path);
      else if (delete_files(&files, r))
        tell(observer,
             "deleted %d file%s from %s/, since output.keep is %lld; earlier runs now hold %s",
             files.count, files.count == 1 ? "" : "s", folder.path, (long long)c->output.keep,
             bytes_text(bytes_set_aside(c, r)).text);
    }
    free_run_files(&files);
  }
  free(folders.numbers);
  free_outputs(&outputs);
  return is_clean(r);
}
