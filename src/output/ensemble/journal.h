// What became of an ensemble's members. Each has a place of its own in a hidden file, which any
// thread or rank writes when it ends. The table, the picture and a restart are made from that, so
// no memory grows with the members.
#ifndef FLOWINIT_OUTPUT_JOURNAL_H
#define FLOWINIT_OUTPUT_JOURNAL_H

#include "output/folder.h"

enum {
  SHEET_MEMBERS = 16,
  THUMBNAIL_SIDE = 200,
  THUMBNAIL_VALUES = THUMBNAIL_SIDE * THUMBNAIL_SIDE
};

typedef struct {
  uint64_t checksum; // of the rest, so that a record which a kill cut short counts as none
  int64_t status, steps, is_converged;
  double time;
  char reason[512];
  double values[]; // the seed and the status; then the constants; then the history's columns
} member_record;

enum { SEED_VALUE, STATUS_VALUE, FIRST_CONSTANT };

typedef struct {
  const output_context *context;
  int64_t members;
  const char *const *columns; // the names of a record's values, up to the history's
  int column_count;
  file_name name;
  int descriptor;
  bool is_open;
} journal;

// journal.c

size_t bytes_in_record(const journal *);
int values_in_record(const journal *);

// `fingerprint` is a hash of all that decides the results. A new journal has its temporary name.
// Opening returns false, and reports nothing, if there is no journal; it refuses one of another
// ensemble.
bool create_journal(journal *, uint64_t fingerprint, report *);
bool open_journal(journal *, bool is_new, uint64_t fingerprint, report *);
bool close_journal(journal *, report *);

// Several threads may call these at once. Reading returns whether the member has ended.
bool write_member_record(const journal *, int64_t member, member_record *, report *);
bool read_member_record(const journal *, int64_t member, member_record *, report *);
bool erase_member_record(const journal *, int64_t member, report *);

// Bodies in a stream give a polar, and any other flow a sheet of its first members.
bool shows_polar(const journal *);
binning bins_of_thumbnail(const problem *);

// Of the first SHEET_MEMBERS, before their records.
bool write_thumbnail(const journal *, int64_t member, const double *values, report *);
bool read_thumbnail(const journal *, int64_t member, double *values, report *);

// table.c. NAME_ensemble.csv has the members in order, up to the first that has not ended.
typedef struct {
  file_name name;
  FILE *file;
  int64_t rows, failures, steps;
  int64_t first_failed;
  char first_reason[sizeof((member_record *)0)->reason];
} member_table;

bool begin_member_table(member_table *, const journal *, report *);
bool add_ended_members(member_table *, const journal *, report *);
bool end_member_table(member_table *, report *);

// picture.c
quantity quantity_on_sheet(const output_context *);
bool draw_ensemble(const journal *, report *);

#endif
