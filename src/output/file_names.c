// The names of a run's files in its output folder.
#include <stdlib.h>
#include <string.h>

#include "folder.h"

enum { DIGITS = 6 };

static const struct {
  const char *word, *extension;
  bool has_part, has_number, is_hidden;
} kinds[FILE_KINDS] = {[FILE_SNAPSHOT] = {"snapshot", ".vtkhdf", false, true},
                       [FILE_INDEX] = {"index", ".xmf2", false, false},
                       [FILE_PROFILE] = {"profile", "_profile.csv", false, false},
                       [FILE_IMAGE] = {"image", ".png", true, true},
                       [FILE_FRAME] = {"frame", ".png", true, true},
                       [FILE_MOVIE] = {"movie", ".mp4", true, false},
                       [FILE_TABLE] = {"table", ".csv", true, false},
                       [FILE_DIAGRAM] = {"diagram", ".png", true, false},
                       [FILE_DATASET] = {"dataset", "_dataset.h5", false, false},
                       [FILE_JOURNAL] = {"journal", ".members", false, false, true},
                       [FILE_RECORD] = {"record", ".outputs", false, false, true},
                       [FILE_MARKER] = {"marker", ".moving", false, false, true}};

const char *word_for_kind(file_kind kind) { return kinds[kind].word; }

void name_temporary_file(file_name *name, const file_prefix *prefix, file_kind kind, int writer) {
  snprintf(name->temporary, PATH_MAX, "%s/.%s.%s%.0d.tmp", prefix->directory, prefix->name,
           kinds[kind].word, writer);
}

file_name name_file(const file_prefix *prefix, file_kind kind, int number, const char *part) {
  const char *directory = prefix->directory;
  const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
  char digits[16] = "";
  if (kinds[kind].has_number)
    snprintf(digits, sizeof digits, "_%0*d", DIGITS, number);
  file_name name;
  snprintf(name.final, PATH_MAX, "%s%s%s%s%s%s%s%s", directory, slash,
           kinds[kind].is_hidden ? "." : "", prefix->name, kinds[kind].has_part ? "_" : "",
           kinds[kind].has_part ? part : "", digits, kinds[kind].extension);
  name_temporary_file(&name, prefix, kind, 0);
  return name;
}

file_part part_for_line(const line_settings *line, int shown) {
  file_part part;
  snprintf(part.text, sizeof part.text, "%s_%s", line->name, line->show.items[shown].name);
  return part;
}

const char *name_member_folder(const file_prefix *prefix, int64_t member, char path[PATH_MAX]) {
  const char *directory = prefix->directory;
  snprintf(path, PATH_MAX, "%s%smember_%0*lld", directory,
           directory[strlen(directory) - 1] == '/' ? "" : "/", DIGITS, (long long)member);
  return path;
}

file_part part_for_surface(const char *body_or_side) {
  file_part part;
  snprintf(part.text, sizeof part.text, "%s_surface", body_or_side);
  return part;
}

int number_in(const char *text, const char *extension) {
  return *text == '_' && strspn(text + 1, "0123456789") == DIGITS &&
                 strcmp(text + 1 + DIGITS, extension) == 0
             ? (int)strtol(text + 1, NULL, 10)
             : -1;
}

// What follows `start` in `text`; or NULL, as it is for a NULL text.
static const char *after(const char *text, const char *start) {
  return text && starts_with(text, start) ? text + strlen(start) : NULL;
}

int match_file(const char *file, const char *run_name, file_kind kind, const char *part) {
  const char *rest = after(after(file, kinds[kind].is_hidden ? "." : ""), run_name);
  if (kinds[kind].has_part)
    rest = after(after(rest, "_"), part);
  if (rest && kinds[kind].has_number)
    return number_in(rest, kinds[kind].extension);
  return rest && strcmp(rest, kinds[kind].extension) == 0 ? 0 : -1;
}
