// An ensemble's table, which grows in the order of its members.
#include <math.h>
#include <stdlib.h>

#include "journal.h"
#include "output/history.h"

static bool flush(member_table *t, report *r) {
  return (fflush(t->file) == 0 && !ferror(t->file)) || fail_to(r, "write", t->name.final);
}

bool begin_member_table(member_table *t, const journal *j, report *r) {
  *t = (member_table){name_file(&j->context->output->prefix, FILE_TABLE, 0, "ensemble")};
  if (!(t->file = fopen(t->name.final, "we")))
    return fail_to(r, "write", t->name.final);
  fputs("member,seed", t->file);
  for (int n = FIRST_CONSTANT; n < j->column_count; n++)
    fprintf(t->file, ",%s", j->columns[n]);
  fputs(",status,steps,time", t->file);
  print_history_columns(j->context, t->file);
  fputs(j->context->problem->solver.is_steady ? ",converged,reason\n" : ",reason\n", t->file);
  return flush(t, r);
}

static void print_number(double value, FILE *out) {
  fprintf(out, isnan(value) ? ",nan" : ",%.17g", value);
}

// On one line and with no comma, so that the simplest reader takes it for one column.
static void print_reason(const char *reason, FILE *out) {
  fputs(*reason ? ",\"" : ",", out);
  for (const char *c = reason; *c; c++)
    fputc(*c == '"'                              ? '\''
          : *c == ','                            ? ';'
          : (unsigned char)*c < ' ' || *c == '#' ? ' '
                                                 : *c,
          out);
  fputs(*reason ? "\"\n" : "\n", out);
}

static void add_member(member_table *t, const journal *j, const member_record *m) {
  fprintf(t->file, "%lld,%.0f", (long long)t->rows, m->values[SEED_VALUE]);
  for (int n = FIRST_CONSTANT; n < j->column_count; n++)
    print_number(m->values[n], t->file);
  fprintf(t->file, ",%lld,%lld,%.17g", (long long)m->status, (long long)m->steps, m->time);
  for (int n = j->column_count; n < values_in_record(j); n++)
    print_number(m->values[n], t->file);
  if (j->context->problem->solver.is_steady)
    fprintf(t->file, ",%lld", (long long)m->is_converged);
  print_reason(m->reason, t->file);
  if (m->status != 0 && t->failures++ == 0) {
    t->first_failed = t->rows;
    memcpy(t->first_reason, m->reason, sizeof t->first_reason);
  }
  t->steps += m->steps;
  t->rows++;
}

bool add_ended_members(member_table *t, const journal *j, report *r) {
  member_record *record = allocate_or_fail(r, 1, bytes_in_record(j));
  while (record && t->rows < j->members && read_member_record(j, t->rows, record, r))
    add_member(t, j, record);
  free(record);
  return flush(t, r) && is_clean(r);
}

bool end_member_table(member_table *t, report *r) {
  if (t->file && fclose(t->file) != 0)
    fail_to(r, "write", t->name.final);
  t->file = NULL;
  return is_clean(r);
}
