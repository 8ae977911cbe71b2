// Which files are a run's. That depends on the names of its movies, lines and bodies, so a run
// leaves a record of them for the later runs of its name, whose configs may have others.
#ifndef FLOWINIT_OUTPUT_OUTPUT_LIST_H
#define FLOWINIT_OUTPUT_OUTPUT_LIST_H

#include "file_names.h"

typedef struct {
  file_kind kind;
  file_part part;
} named_output;

// The snapshots, the index and the others that any run may have are implied.
typedef struct {
  const char *run_name;
  named_output *items;
  int count;
} output_list;

output_list list_outputs(const config *, report *);
void add_outputs_of(output_list *, const config *, report *);
void free_outputs(output_list *);

// Adds those in the folder's record, if it has one.
void read_record(output_list *, const char *folder, report *);

// Into the config's folder. An empty list leaves no record.
bool write_record(const output_list *, const config *, report *);

typedef struct {
  file_kind kind; // FILE_KINDS for a file that is not the run's
  int number;
  const char *part; // good until the list next changes
} output_file;

// For a name without its folder. The first output that fits decides.
output_file recognize_file(const output_list *, const char *file);

#endif
