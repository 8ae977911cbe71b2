// The names of a run's files in its output folder.
#ifndef FLOWINIT_OUTPUT_FILE_NAMES_H
#define FLOWINIT_OUTPUT_FILE_NAMES_H

#include "base/files.h"
#include "config/config.h"

typedef enum {
  FILE_SNAPSHOT, // NAME_000000.vtkhdf
  FILE_INDEX,    // NAME.xmf2
  FILE_PROFILE,  // NAME_profile.csv
  FILE_IMAGE,    // NAME_PART_000000.png, numbered as its snapshot
  FILE_FRAME,    // the same, numbered within its movie
  FILE_MOVIE,    // NAME_PART.mp4
  FILE_TABLE,    // NAME_PART.csv
  FILE_DIAGRAM,  // NAME_PART.png
  FILE_RECORD,   // .NAME.outputs, which lists the run's PARTs
  FILE_MARKER,   // .NAME.moving, which stands while an earlier run is being moved
  FILE_KINDS
} file_kind;

enum { MAX_WRITERS = 16 }; // of files of one kind at once

// `number` and `part` count only where the name has them.
void name_file(file_name *, const file_prefix *, file_kind, int number, const char *part);

// Gives the name the temporary file of another writer than the first.
void name_temporary_file(file_name *, const file_prefix *, file_kind, int writer);

typedef struct {
  char text[NAME_MAX + 1];
} file_part;

// Of a line's table and diagram for its quantity number `shown`.
file_part part_for_line(const line_settings *, int shown);

file_part part_for_surface(const body_settings *);

// Such as "frame".
const char *word_for_kind(file_kind);

// The reverse of name_file, for a name without its folder. Returns the file's number, which is 0
// for a kind that has none, or -1 if the file is not of this run, kind and part.
int match_file(const char *file, const char *run_name, file_kind, const char *part);

// The N of "_NNNNNN" followed by exactly `extension`, or -1.
int number_in(const char *text, const char *extension);

#endif
