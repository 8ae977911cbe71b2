// A whole simulation. Only the driver and the API see it; all below them get just what they use.
//
// A function that takes a simulation and returns bool is collective: every rank gets the same
// answer, and the same report.
#ifndef FLOWINIT_DRIVER_SIMULATION_H
#define FLOWINIT_DRIVER_SIMULATION_H

#include "config/config.h"
#include "output/summary.h"
#include "state/live/copies.h"

typedef enum {
  SIMULATION_REFUSED, // by flowinit_create
  SIMULATION_CREATED,
  SIMULATION_INITIALIZED // it has fields
} simulation_status;

// The snapshots that an earlier run left, as its index lists them.
typedef struct {
  char folder[PATH_MAX], name[NAME_MAX + 1];
  snapshot_index index; // empty for a simulation that was not made from an index
  config original;      // of the last snapshot, with no overrides
} stored_run;

// For the summary of an ensemble.
typedef struct {
  const backend *backend; // NULL until it has run
  char device[sizeof((device *)0)->name];
  int at_once;
  int64_t ended, failed;
  double steps, compile_seconds;
} ensemble_findings;

typedef struct saved_flow {
  struct saved_flow *next;
  int64_t number;
  double *constants;         // as `steering` has them
  frame_schedule *schedules; // NULL if they had not begun
  instant branch_point;      // up to which the recordings are of this flow's past
  int snapshots;             // that are of its past, by their numbers
  bool is_cut_off;           // a restore of an earlier flow has lowered those two
  uint64_t revision;         // of the simulation's state, while that is this flow
  reduction initial;         // the rest is for the summary
  int64_t steps, repairs, recoveries;
  double seconds;
  char warning[sizeof((findings *)0)->warning];
  state_copy state;
} saved_flow;

// What the caller has done to it between steps.
typedef struct {
  double *constants;  // for each of the config's, the value that was set or NaN; NULL before any
  config first, last; // as it was read, which is not owned here; and whose formulas are in force
  saved_flow *saved;
} steering;

typedef struct flowinit_run {
  simulation_status status;
  config config;
  report report;
  ranks ranks;
  progress progress;
  char *description;
  double sampled_cells; // that flowinit_check looked at, if they were not all; otherwise 0

  char file_note[2 * PATH_MAX]; // what `initial.file` lacks, or how it is resampled
  restart_point restart;
  char restart_folder[PATH_MAX];
  followed_file start_file; // the restart snapshot, or else `initial.file`
  stored_run stored;        // to draw from

  bool resumes_ensemble;
  ensemble_findings ensemble;

  flow_state state;
  stepper stepper;
  struct flowinit_run *coarser; // whose grid corrects this one while a steady run lasts; or NULL
  scene scene;
  bool has_stale_text; // the scene's config_text
  steering steering;
  int64_t saved_flows; // so far, so that no number comes twice
  bool is_recording;   // the watchers have paused, and have their movies and diagrams still to make
  double created, ended; // on the wall clock; `ended` is 0 unless flowinit_execute came last
} simulation;

static inline bool is_restart(const simulation *sim) { return *sim->restart.path != '\0'; }

// From sources to a checked config, and the snapshot to restart from.
bool create_simulation(simulation *, const flowinit_source *, size_t count);
bool create_on_ranks(simulation *, const flowinit_source *, size_t count); // that it already has
bool create_from_config(simulation *, member_output); // that it has, with its ranks
void destroy_simulation(simulation *);

// Finds the snapshot to restart from, and whether the config continues that snapshot's run. With no
// file or text among the sources, the config is the snapshot's own. `wanted` is a path, or
// "latest". This is not collective.
bool read_restart(simulation *, const char *wanted, const flowinit_source *, size_t count);

// The config is the last snapshot's under the sources, and writes beside the index unless they say
// otherwise. This is not collective either.
bool read_stored_run(simulation *, const char *index_path, const flowinit_source *, size_t count);

// Finds what would stop it before its first step, without allocating its grid.
bool check_simulation(simulation *);

// Gives back the device and the output folder: what follows is a new run of the same config.
void reset_simulation(simulation *);

// Points it at the file that it starts from, which its own output may have set aside since. The
// config that snapshots store then names that place. This is not collective.
void follow_start_file(simulation *);

// Brings that config up to date with the constants, before it is stored or read.
void refresh_stored_config(simulation *);

// Resets it, and opens its device. This is quick, and refuses a grid that does not fit.
bool place_simulation(simulation *);

// start.c, for initialize_simulation(): fills the planes from `initial`.
bool start_flow(simulation *);

// After placing it: gives it its fields, from the config's `initial` or from the restart snapshot.
bool initialize_simulation(simulation *);
bool filter_simulation(simulation *);

// The whole run, from an empty device or the fields as they stand, to the last snapshot.
bool execute_simulation(simulation *);

// The same loop until that time or step, with no output but the recordings that the config names.
bool advance_simulation(simulation *, instant end);

// Opens the recordings again, which cuts them back to the scene's branch point, and takes no step.
bool reopen_recordings(simulation *);

// Makes the movies and diagrams of a recording that advance_simulation has left unfinished.
bool end_recording(simulation *);

// live/steering.c. Forgets the saved flows, and gives the constants their own values again.
void end_steering(simulation *);

bool write_snapshot_now(simulation *);

// Draws images and movies from stored snapshots.
bool render_simulation(simulation *);

// A quantity that the config need not have asked for, in each cell of the patch, packed.
bool read_quantity(simulation *, const char *name, double *values);

#endif
