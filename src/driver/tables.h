// What the watchers that write tables share.
#ifndef FLOWINIT_TABLES_H
#define FLOWINIT_TABLES_H

#include "output/table.h"
#include "watcher.h"

// Opens NAME_PART.csv on the first rank, with the header that `print_header` makes of `subject`.
// Every rank gets open_table's result in `last`.
bool open_run_table(flowinit_run *, table *, const char *part,
                    void (*print_header)(const void *subject, FILE *), const void *subject,
                    double last_kept, double *last, report *);

// Flushes the table, and before a snapshot syncs it.
bool settle_table(flowinit_run *, table *, occasion, report *);

#endif
