// A run, and the stages that flowinit.h is built from.
//
// A function here that returns bool is collective: every rank gets the same answer, and the same
// report. Between two such points a rank that has failed keeps making the same collective calls.
#ifndef FLOWINIT_RUN_H
#define FLOWINIT_RUN_H

#include "exact/errors.h"
#include "output/import.h"
#include "output/writer.h"
#include "ranks/halo.h"

// Which planes can be trusted. The others are derived when someone needs them.
typedef enum { ALL_CURRENT, CONSERVED_CURRENT, PRIMITIVE_CURRENT, DENSITY_CHANGED } currency;

typedef struct {
  double total[STATE_SIZE]; // mass, momenta and energy
  double speed;
  int bad_i, bad_j; // the first cell that is not physical; bad_j is -1 if there is none
} survey;

typedef struct {
  double seconds, bytes;
} stage_cost;

struct flowinit_run {
  config config;
  report report;
  ranks ranks;
  bool is_valid, has_state;
  bool was_edited; // by flowinit_set_field, so that the config does not tell the state
  char *description;
  flowinit_observer observer;
  void *observer_context;

  char restart_path[PATH_MAX], restart_folder[PATH_MAX]; // "" for a fresh run
  snapshot_header restart;

  fields fields;
  halo halo;
  program formulas; // these three are on the device
  step_clock *clocks;
  row_reduction *row_reductions;

  currency currency;
  double time;
  double speed; // the fastest signal, or NaN if it has to be surveyed
  int64_t step, first_step, recoveries;
  int batch_limit;

  writer writer;
  double started, total_seconds;
  stage_cost init, filter, stepping;
  survey initial, final;
  error_report errors;
};

enum { MAX_BATCH = 256, REDUCTION_ROWS = 8192 };

static inline bool agree(flowinit_run *run) { return all_agree(&run->ranks, &run->report); }

static inline bool finish_and_agree(flowinit_run *run) {
  finish_device(&run->fields, &run->report);
  return agree(run);
}

static inline bool has_steps_left(const flowinit_run *run) {
  return run->config.solver.max_steps == UNSET || run->step < run->config.solver.max_steps;
}

static inline double cell_count(const config *c) { return (double)c->mesh.nx * c->mesh.ny; }

static inline double field_bytes(const config *c) {
  return cell_count(c) * (double)value_size_of(c);
}

// create.c
bool create_run(flowinit_run *, const flowinit_source *, size_t count);

// resources.c
bool open_run_device(flowinit_run *); // and refuses a grid or a tile that does not fit it
bool allocate_run(flowinit_run *);
void release_run(flowinit_run *);

// state.c
void derive_stale_fields(flowinit_run *);
bool survey_planes(flowinit_run *, const planes *, survey *);
// Into `final`, and `initial` until a step is taken. Refuses a state that is not physical.
bool survey_state(flowinit_run *);

// diagnose.c: these say, in the report, which formula spoiled a cell or a boundary.
void explain_bad_cell(const config *, int i, int j, report *);
void explain_bad_boundary(const config *, double time, report *);

// initialize.c, filter.c, advance.c, execute.c
bool initialize_state(flowinit_run *);
bool filter_state(flowinit_run *);
bool check_boundary_states(flowinit_run *);
// Returns early, with the observer's request, if that is not to go on.
bool advance_state(flowinit_run *, double target, flowinit_request *);
bool execute_run(flowinit_run *);

// progress.c
double seconds_now(void);
void tell(flowinit_run *, const char *format, ...) PRINTF_LIKE(2);
flowinit_request show_progress(flowinit_run *, const char *stage, double done); // collective
bool stop_run(flowinit_run *);
double cell_update_rate(const flowinit_run *);

// output/summary.c
void print_summary(const flowinit_run *, FILE *);
bool print_json_summary(const flowinit_run *, FILE *);
void print_needs(const flowinit_run *, FILE *);

#endif
