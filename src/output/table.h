// A CSV file of numbers that grows as the run goes on. Its first column never falls.
#ifndef FLOWINIT_OUTPUT_TABLE_H
#define FLOWINIT_OUTPUT_TABLE_H

#include "watcher.h"

typedef struct {
  file_name name;
  FILE *file;       // NULL on all ranks but the first, where nothing is written
  long whole_bytes; // known to have been written
  long last_row_bytes;
  int error; // the errno of a failed write, after which no row is added
} table;

// Collective. Opens NAME_PART.csv, with the header that `print_header` makes of `subject`. It keeps
// the rows of an earlier file with the same header whose first value is at most `last_kept`. `last`
// gets the first value of the last row that it kept, or NaN.
bool open_table(scene *, table *, const char *part,
                void (*print_header)(const void *subject, FILE *), const void *subject,
                double last_kept, double *last, report *);

// With enough digits to read back exactly.
void add_row(table *, const double *values, size_t count);
void take_back_row(table *); // the last that was added

// Collective. Flushes the rows; before a snapshot and at the end, it also waits for the disk.
bool settle_table(scene *, table *, event, report *);
void close_table(table *);

// Every row, one after another. The caller frees them.
double *read_table(const table *, size_t columns, size_t *rows, report *);

#endif
