#include "output_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Images of these and of the fields count as a run's, whichever config asked for them.
static const char *const usual_images[] = {"mach", "vorticity", "schlieren"};

static bool is_usual_image(const char *name) {
  bool is_usual = false;
  for (int n = 0; field_names[n]; n++)
    is_usual |= strcmp(name, field_names[n]) == 0;
  for (int n = 0; n < LENGTH_OF(usual_images); n++)
    is_usual |= strcmp(name, usual_images[n]) == 0;
  return is_usual;
}

static void add_output(output_list *list, file_kind kind, const char *part, report *r) {
  for (int n = 0; n < list->count; n++)
    if (list->items[n].kind == kind && strcmp(list->items[n].part.text, part) == 0)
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

void add_outputs_of(output_list *list, const config *c, report *r) {
  if (c->output.probes.count > 0)
    add_output(list, FILE_TABLE, "probes", r);
  if (c->output.has_history)
    add_output(list, FILE_TABLE, "history", r);
  for (int n = 0; n < c->problem.bodies.count; n++)
    add_output(list, FILE_TABLE, part_for_surface(&c->problem.bodies.items[n]).text, r);
  for (int n = 0; n < c->output.images.count; n++)
    if (!is_usual_image(c->output.images.items[n].name))
      add_output(list, FILE_IMAGE, c->output.images.items[n].name, r);
  for (int n = 0; n < c->output.lines.count; n++)
    for (int shown = 0; shown < c->output.lines.items[n].show.count; shown++) {
      const file_part part = part_for_line(&c->output.lines.items[n], shown);
      add_output(list, FILE_TABLE, part.text, r);
      add_output(list, FILE_DIAGRAM, part.text, r);
    }
  for (int n = 0; n < c->output.movies.count; n++) {
    add_output(list, FILE_FRAME, c->output.movies.items[n].name, r);
    add_output(list, FILE_MOVIE, c->output.movies.items[n].name, r);
  }
}

output_list list_outputs(const config *c, report *r) {
  output_list list = {.run_name = c->output.prefix.name};
  add_outputs_of(&list, c, r);
  return list;
}

void free_outputs(output_list *list) { free(list->items); }

void read_record(output_list *list, const char *folder, report *r) {
  file_name name;
  name_file(&name, &(file_prefix){folder, list->run_name}, FILE_RECORD, 0, NULL);
  FILE *in = fopen(name.final, "re");
  if (!in && (errno == ENOENT || errno == ENOTDIR))
    return;
  char word[16];
  file_part part;
  while (in && fscanf(in, "%15s %255s", word, part.text) == 2)
    for (file_kind kind = FILE_IMAGE; kind <= FILE_DIAGRAM; kind++)
      if (strcmp(word, word_for_kind(kind)) == 0)
        add_output(list, kind, part.text, r);
  if (!in || ferror(in) | (fclose(in) != 0))
    fail(r, "cannot read %s: %s", name.final, strerror(errno));
}

bool write_record(const output_list *list, const config *c, report *r) {
  file_name name;
  name_file(&name, &c->output.prefix, FILE_RECORD, 0, NULL);
  if (list->count == 0)
    return unlink(name.final) == 0 || errno == ENOENT ||
           fail(r, "cannot remove %s: %s", name.final, strerror(errno));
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

output_file recognize_file(const output_list *list, const char *file) {
  output_file found = {FILE_KINDS};
  for (int n = 0; n < list->count; n++)
    try_output(list, file, list->items[n].kind, list->items[n].part.text, &found);
  try_output(list, file, FILE_SNAPSHOT, "", &found);
  try_output(list, file, FILE_INDEX, "", &found);
  try_output(list, file, FILE_PROFILE, "", &found);
  try_output(list, file, FILE_RECORD, "", &found);
  try_output(list, file, FILE_TABLE, "probes", &found);
  try_output(list, file, FILE_TABLE, "history", &found);
  for (int n = 0; field_names[n]; n++)
    try_output(list, file, FILE_IMAGE, field_names[n], &found);
  for (int n = 0; n < LENGTH_OF(usual_images); n++)
    try_output(list, file, FILE_IMAGE, usual_images[n], &found);
  return found;
}
