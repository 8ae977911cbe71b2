// What a run did, for people and for programs; and what it will need.
#ifndef FLOWINIT_OUTPUT_SUMMARY_H
#define FLOWINIT_OUTPUT_SUMMARY_H

#include "series.h"
#include "verify/errors.h"

typedef struct {
  const config *config;
  const flow_state *state;
  const snapshot_series *snapshots;
  const error_report *errors;
  bool wrote_profile;
  char warning[4096];      // about the results, or ""
  bool ran_out_of_time;    // by solver.max_seconds
  bool has_explained_step; // by what else than sound sets it
  reduction initial, final;
  double forces[MAX_BODIES][2];
  int64_t steps, recoveries, repairs; // of this run, not counting those before a restart
  phase_cost init, filter;
  double stepping_seconds, output_seconds, total_seconds; // output: all that the steps waited for
} run_summary;

void print_summary(const run_summary *, FILE *);
bool print_json_summary(const run_summary *, FILE *);

// The memory and the disk, as comments for a config.
void print_needs(const config *, const ranks *, FILE *);

#endif
