#include "run_files.h"

#include <stdlib.h>
#include <string.h>

#include "header.h"

// The number of a snapshot of the run `name`, or -1.
static int snapshot_number(const char *file, const char *name) {
  return strncmp(file, name, strlen(name)) == 0 ? number_in(file + strlen(name), ".vtkhdf") : -1;
}

bool find_latest_snapshot(const char *directory, const char *name, char *path, report *r) {
  const listing l = list_folder(directory, r);
  const char *latest = NULL;
  for (int n = 0; n < l.count; n++) {
    const char *file = l.entries[n]->d_name, *tail = strrchr(file, '_');
    if (!tail || number_in(tail, ".vtkhdf") < 0 || (name && snapshot_number(file, name) < 0))
      continue;
    if (latest &&
        (strlen(latest) != strlen(file) || strncmp(latest, file, (size_t)(tail - file)) != 0))
      refuse(r, "%s holds several runs, such as %s and %s; choose one with -c or -s name=NAME",
             directory, latest, file);
    latest = file;
  }
  if (latest)
    join_path(path, directory, latest);
  else
    refuse(r, "there is no snapshot %s_NNNNNN.vtkhdf in %s to restart from", name ? name : "NAME",
           directory);
  free_listing(l);
  return is_clean(r);
}

static const char *newest_in(listing l, const char *name) {
  for (int n = l.count - 1; n >= 0; n--)
    if (snapshot_number(l.entries[n]->d_name, name) >= 0)
      return l.entries[n]->d_name;
  return NULL;
}

int newest_snapshot(const config *c, report *r) {
  const listing l = list_folder(c->output.directory, r);
  const char *newest = newest_in(l, c->name);
  const int number = newest ? snapshot_number(newest, c->name) : -1;
  free_listing(l);
  return number;
}

run_files list_run_files(const char *folder, const config *c, report *r) {
  run_files files = {list_folder(folder, r), c};
  const char *newest = newest_in(files.listing, c->name);
  char path[PATH_MAX];
  snapshot_header h = {0};
  report unreadable = {0};
  if (newest && read_header(join_path(path, folder, newest), &h, &unreadable))
    read_config(&files.earlier, h.config_text, NULL, 0, &unreadable);
  files.earlier.name = c->name;
  free(h.config_text);
  return files;
}

void free_run_files(run_files *files) {
  free_listing(files->listing);
  free_config(&files->earlier);
}

output_file recognize_entry(const run_files *files, int n) {
  const output_file found = recognize_file(files->now, name_of_entry(files, n));
  return found.kind == FILE_KINDS && files->earlier.is_resolved
             ? recognize_file(&files->earlier, name_of_entry(files, n))
             : found;
}
