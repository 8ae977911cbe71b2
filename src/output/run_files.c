// Which files are a run's. That depends on the names of its movies, lines and bodies,
// so a run leaves a record of them for the later runs of its name, whose configs may have others.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "folder.h"
#include "hdf5/import.h"

// Images of these and of the fields count as a run's, whichever config asked for them.
static const char *usual_image(int n) {
  static const char *const others[] = {"mach", "vorticity", "schlieren", NULL};
  return n < FLOW_FIELDS ? field_names[n] : others[n - FLOW_FIELDS];
}

static bool is_usual_image(const char *name) {
  int n = 0;
  while (usual_image(n) && strcmp(name, usual_image(n)) != 0)
    n++;
  return usual_image(n);
}

bool has_output(const output_list *list, file_kind kind, const char *part) {
  for (int n = 0; n < list->count; n++)
    if (list->items[n].kind == kind && strcmp(list->items[n].part.text, part) == 0)
      return true;
  return false;
}

static void add_output(output_list *list, file_kind kind, const char *part, report *r) {
  if (has_output(list, kind, part))
    return;
  named_output *grown = reallocarray(list->items, (size_t)list->count + 1, sizeof *grown);
  if (!grown) {
    refuse(r, "cannot allocate memory for the names of outputs");
    return;
  }
  list->items = grown;
  named_output *added = &grown[list->count++];
  added->kind = kind;
  snprintf(added->part.text, sizeof added->part.text, "%s", part);
}

void add_outputs_of(output_list *list, const problem *p, const output_settings *output, report *r) {
  if (output->probes.count > 0)
    add_output(list, FILE_TABLE, "probes", r);
  if (output->has_history)
    add_output(list, FILE_TABLE, "history", r);
  for (int n = 0; n < p->bodies.count; n++)
    add_output(list, FILE_TABLE, part_for_surface(p->bodies.items[n].name).text, r);
  for (int n = 0; n < p->bodies.count && draws_surfaces(p); n++)
    add_output(list, FILE_DIAGRAM, part_for_surface(p->bodies.items[n].name).text, r);
  if (p->solver.is_steady)
    add_output(list, FILE_DIAGRAM, "convergence", r);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (has_side_kind(p, s, SIDE_NO_SLIP))
      add_output(list, FILE_TABLE, part_for_surface(side_names[s]).text, r);
  for (int n = 0; n < output->images.count; n++)
    if (!is_usual_image(output->images.items[n].name))
      add_output(list, FILE_IMAGE, output->images.items[n].name, r);
  for (int n = 0; n < output->lines.count; n++)
    for (int shown = 0; shown < output->lines.items[n].show.count; shown++) {
      const file_part part = part_for_line(&output->lines.items[n], shown);
      add_output(list, FILE_TABLE, part.text, r);
      add_output(list, FILE_DIAGRAM, part.text, r);
    }
  for (int n = 0; n < output->movies.count; n++) {
    add_output(list, FILE_FRAME, output->movies.items[n].name, r);
    add_output(list, FILE_MOVIE, output->movies.items[n].name, r);
  }
}

output_list list_outputs(const output_context *c, report *r) {
  output_list list = {.run_name = c->output->prefix.name};
  add_outputs_of(&list, c->problem, c->output, r);
  return list;
}

// Adds those in the folder's record, if it has one.
static void read_record(output_list *list, const char *folder, report *r) {
  const file_name name = name_file(&(file_prefix){folder, list->run_name}, FILE_RECORD, 0, NULL);
  FILE *in = fopen(name.final, "re");
  if (!in && (errno == ENOENT || errno == ENOTDIR))
    return;
  char word[16];
  file_part part;
  while (in && fscanf(in, "%15s %255s", word, part.text) == 2)
    for (file_kind kind = FILE_IMAGE; kind <= FILE_DIAGRAM; kind++)
      if (strcmp(word, word_for_kind(kind)) == 0)
        add_output(list, kind, part.text, r);
  if (!close_read_file(in))
    fail_to(r, "read", name.final);
}

bool write_record(const output_list *list, const output_context *c, report *r) {
  const file_name name = name_file(&c->output->prefix, FILE_RECORD, 0, NULL);
  if (!is_clean(r))
    return false;
  if (list->count == 0)
    return remove_if_there(name.final, r);
  FILE *out = begin_file(&name, r);
  for (int n = 0; n < list->count && out; n++)
    fprintf(out, "%s %s\n", word_for_kind(list->items[n].kind), list->items[n].part.text);
  return end_file(out, &name, r);
}

static void try_output(const output_list *list, const char *file, file_kind kind, const char *part,
                       output_file *found) {
  const int number = found->kind == FILE_KINDS ? match_file(file, list->run_name, kind, part) : -1;
  if (number >= 0)
    *found = (output_file){kind, number, part};
}

// For a name without its folder. The first output that fits decides.
static output_file recognize_file(const output_list *list, const char *file) {
  output_file found = {FILE_KINDS};
  for (int n = 0; n < list->count; n++)
    try_output(list, file, list->items[n].kind, list->items[n].part.text, &found);
  try_output(list, file, FILE_SNAPSHOT, "", &found);
  try_output(list, file, FILE_INDEX, "", &found);
  try_output(list, file, FILE_PROFILE, "", &found);
  try_output(list, file, FILE_RECORD, "", &found);
  try_output(list, file, FILE_DATASET, "", &found);
  try_output(list, file, FILE_JOURNAL, "", &found);
  try_output(list, file, FILE_TABLE, "ensemble", &found);
  try_output(list, file, FILE_DIAGRAM, "ensemble", &found);
  try_output(list, file, FILE_TABLE, "probes", &found);
  try_output(list, file, FILE_TABLE, "history", &found);
  for (int n = 0; usual_image(n); n++)
    try_output(list, file, FILE_IMAGE, usual_image(n), &found);
  return found;
}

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

int newest_snapshot(const file_prefix *prefix, report *r) {
  const listing l = list_folder(prefix->directory, r);
  const char *newest = newest_in(l, prefix->name);
  const int number = newest ? snapshot_number(newest, prefix->name) : -1;
  free_listing(l);
  return number;
}

void learn_outputs(output_list *outputs, const output_context *c, const char *folder, report *r) {
  read_record(outputs, folder, r);
  const listing l = list_folder(folder, r);
  const char *newest = newest_in(l, outputs->run_name);
  char path[PATH_MAX];
  snapshot_header h = {0};
  if (newest && read_header(join_path(path, folder, newest), &h, &(report){0}))
    c->add_stored_outputs(outputs, h.config_text, r);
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
