#include "tables.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool open_run_table(flowinit_run *run, table *t, const char *part,
                    void (*print_header)(const void *subject, FILE *), const void *subject,
                    double last_kept, double *last, report *r) {
  file_name name;
  name_file(&name, &run->config.output.prefix, FILE_TABLE, 0, part);
  char *header = NULL;
  size_t length;
  FILE *text = open_memstream(&header, &length);
  if (text)
    print_header(subject, text);
  *last = NAN;
  if (!text || fclose(text) != 0)
    fail_to_write(r, &name, strerror(errno));
  else if (run->ranks.rank == 0)
    *last = open_table(t, &name, header, last_kept, r);
  free(header);
  share_from_first(&run->ranks, last, sizeof *last);
  return all_agree(&run->ranks, r);
}

bool settle_table(flowinit_run *run, table *t, occasion now, report *r) {
  if (now == BEFORE_SNAPSHOT || now == AT_END)
    sync_table(t, r);
  else
    flush_table(t, r);
  return all_agree(&run->ranks, r);
}
