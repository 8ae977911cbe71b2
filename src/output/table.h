// A CSV file of numbers that grows as the run goes on. Its first column never falls.
#ifndef FLOWINIT_OUTPUT_TABLE_H
#define FLOWINIT_OUTPUT_TABLE_H

#include "base/files.h"

typedef struct {
  file_name name;
  FILE *file;       // NULL on all ranks but the first, where nothing is written
  long whole_bytes; // known to have been written
  long last_row_bytes;
  int error; // the errno of a failed write, after which no row is added
} table;

// Keeps the rows of an earlier file with the same header whose first value is at most `last_kept`.
// Returns the first value of the last row that it kept, or NaN.
double open_table(table *, const file_name *, const char *header, double last_kept, report *);

// With enough digits to read back exactly.
void add_row(table *, const double *values, size_t count);
void take_back_row(table *); // the last that was added

// Hands the rows to the system, so that a kill loses none. A failure leaves only whole rows.
bool flush_table(table *, report *);
bool sync_table(table *, report *); // the same, and waits for the disk
void close_table(table *);

// Every row, one after another. The caller frees them.
double *read_table(const table *, size_t columns, size_t *rows, report *);

#endif
