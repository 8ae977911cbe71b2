#include "run_files.h"

#include <stdlib.h>
#include <string.h>

#include "hdf5/header.h"

// The number of a snapshot of the run `name`, or -1.
static int snapshot_number(const char *file, const char *name) {
  return match_file(file, name, FILE_SNAPSHOT, "");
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
  const listing l = list_folder(c->output.prefix.directory, r);
  const char *newest = newest_in(l, c->output.prefix.name);
  const int number = newest ? snapshot_number(newest, c->output.prefix.name) : -1;
  free_listing(l);
  return number;
}

void learn_outputs(output_list *outputs, const char *folder, report *r) {
  read_record(outputs, folder, r);
  const listing l = list_folder(folder, r);
  const char *newest = newest_in(l, outputs->run_name);
  char path[PATH_MAX];
  snapshot_header h = {0};
  config stored = {0};
  report unreadable = {0};
  if (newest && read_header(join_path(path, folder, newest), &h, &unreadable) &&
      read_config(&stored, h.config_text, NULL, 0, &unreadable))
    add_outputs_of(outputs, &stored, r);
  free_config(&stored);
  free(h.config_text);
  free_listing(l);
}

run_files list_run_files(const char *folder, const output_list *outputs, report *r) {
  run_files files = {.folder = folder, .listing = list_folder(folder, r)};
  if (files.listing.count > 0)
    files.items = allocate_or_fail(r, (size_t)files.listing.count, sizeof *files.items);
  for (int n = 0; n < files.listing.count && files.items; n++) {
    const char *name = files.listing.entries[n]->d_name;
    const output_file is = recognize_file(outputs, name);
    if (is.kind != FILE_KINDS)
      files.items[files.count++] = (run_file){name, is};
  }
  return files;
}

void free_run_files(run_files *files) {
  free(files->items);
  free_listing(files->listing);
}

int count_of_kind(const run_files *files, file_kind kind) {
  int count = 0;
  for (int n = 0; n < files->count; n++)
    count += files->items[n].is.kind == kind;
  return count;
}
