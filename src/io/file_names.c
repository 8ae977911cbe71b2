#include "file_names.h"

#include <stdlib.h>
#include <string.h>

enum { DIGITS = 6 };

// Images of these and of the fields count as a run's, whichever config asked for them.
static const char *const usual_images[] = {"mach", "vorticity", "schlieren"};

static const struct {
  const char *word, *extension;
  bool has_part, has_number;
} kinds[FILE_KINDS] = {[FILE_SNAPSHOT] = {"snapshot", ".vtkhdf", false, true},
                       [FILE_INDEX] = {"index", ".xmf2", false, false},
                       [FILE_PROFILE] = {"profile", "_profile.csv", false, false},
                       [FILE_IMAGE] = {"image", ".png", true, true},
                       [FILE_FRAME] = {"frame", ".png", true, true},
                       [FILE_MOVIE] = {"movie", ".mp4", true, false},
                       [FILE_TABLE] = {"table", ".csv", true, false},
                       [FILE_DIAGRAM] = {"diagram", ".png", true, false}};

void name_temporary_file(file_name *name, const config *c, file_kind kind, int writer) {
  snprintf(name->temporary, PATH_MAX, "%s/.%s.%s%.0d.tmp", c->output.directory, c->name,
           kinds[kind].word, writer);
}

void name_file(file_name *name, const config *c, file_kind kind, int number, const char *part) {
  const char *directory = c->output.directory;
  const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
  char digits[16] = "";
  if (kinds[kind].has_number)
    snprintf(digits, sizeof digits, "_%0*d", DIGITS, number);
  snprintf(name->final, PATH_MAX, "%s%s%s%s%s%s%s", directory, slash, c->name,
           kinds[kind].has_part ? "_" : "", kinds[kind].has_part ? part : "", digits,
           kinds[kind].extension);
  name_temporary_file(name, c, kind, 0);
}

file_part part_for_line(const line_settings *line, int shown) {
  file_part part;
  snprintf(part.text, sizeof part.text, "%s_%s", line->name, line->show.items[shown].name);
  return part;
}

file_part part_for_surface(const body_settings *body) {
  file_part part;
  snprintf(part.text, sizeof part.text, "%s_surface", body->name);
  return part;
}

int number_in(const char *text, const char *extension) {
  return *text == '_' && strspn(text + 1, "0123456789") == DIGITS &&
                 strcmp(text + 1 + DIGITS, extension) == 0
             ? (int)strtol(text + 1, NULL, 10)
             : -1;
}

// Fills `found` if `rest`, which follows the run's name, is of this kind and part.
static void try_kind(const char *rest, file_kind kind, const char *part, output_file *found) {
  if (kinds[kind].has_part) {
    if (*rest != '_' || strncmp(rest + 1, part, strlen(part)) != 0)
      return;
    rest += 1 + strlen(part);
  }
  const int number = kinds[kind].has_number ? number_in(rest, kinds[kind].extension)
                     : strcmp(rest, kinds[kind].extension) == 0 ? 0
                                                                : -1;
  if (number >= 0)
    *found = (output_file){kind, number};
}

output_file recognize_file(const config *c, const char *file) {
  output_file found = {FILE_KINDS};
  if (strncmp(file, c->name, strlen(c->name)) != 0)
    return found;
  const char *rest = file + strlen(c->name);
  try_kind(rest, FILE_SNAPSHOT, "", &found);
  try_kind(rest, FILE_INDEX, "", &found);
  try_kind(rest, FILE_PROFILE, "", &found);
  try_kind(rest, FILE_TABLE, "probes", &found);
  try_kind(rest, FILE_TABLE, "history", &found);
  for (int n = 0; n < c->bodies.count; n++)
    try_kind(rest, FILE_TABLE, part_for_surface(&c->bodies.items[n]).text, &found);
  for (int n = 0; field_names[n]; n++)
    try_kind(rest, FILE_IMAGE, field_names[n], &found);
  for (int n = 0; n < LENGTH_OF(usual_images); n++)
    try_kind(rest, FILE_IMAGE, usual_images[n], &found);
  for (int n = 0; n < c->output.images.count; n++)
    try_kind(rest, FILE_IMAGE, c->output.images.items[n].name, &found);
  for (int n = 0; n < c->output.lines.count; n++)
    for (int shown = 0; shown < c->output.lines.items[n].show.count; shown++) {
      const file_part part = part_for_line(&c->output.lines.items[n], shown);
      try_kind(rest, FILE_TABLE, part.text, &found);
      try_kind(rest, FILE_DIAGRAM, part.text, &found);
    }
  for (int n = 0; n < c->output.movies.count && !found.movie; n++) {
    const picture_settings *movie = &c->output.movies.items[n];
    try_kind(rest, FILE_MOVIE, movie->name, &found);
    try_kind(rest, FILE_FRAME, movie->name, &found);
    found.movie = found.kind == FILE_FRAME || found.kind == FILE_MOVIE ? movie : NULL;
  }
  return found;
}
