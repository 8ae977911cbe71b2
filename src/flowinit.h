/* libflowinit: 2D compressible flows from a config, on a GPU or the CPU.
 *
 * The library never prints or exits. A call that fails returns a status, and flowinit_message()
 * says why. Runs share nothing, but each is for one thread at a time. In an MPI build, all ranks
 * of MPI_COMM_WORLD make the same calls, and each holds some of the grid's rows. */
#ifndef FLOWINIT_H
#define FLOWINIT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct flowinit_run flowinit_run;

typedef enum {
  FLOWINIT_OK = 0,
  FLOWINIT_FAILED = 1,    /* the device, the disk or the flow itself */
  FLOWINIT_BAD_INPUT = 2, /* a config, a file or an argument; or too little memory */
  FLOWINIT_STOPPED = 3    /* by the observer */
} flowinit_status;

typedef enum {
  FLOWINIT_FILE,     /* the path of a config */
  FLOWINIT_TEXT,     /* a config itself */
  FLOWINIT_OVERRIDE, /* "KEY=VALUE" */
  FLOWINIT_RESTART,  /* a snapshot's path, or "latest"; with no FILE or TEXT, its config is used */
  FLOWINIT_INDEX, /* a run's NAME.xmf2, to draw from; its config lies beneath the other sources */
  FLOWINIT_MEMBER /* the number of an ensemble's member, to run alone */
} flowinit_source_kind;

typedef struct {
  flowinit_source_kind kind;
  const char *text;
} flowinit_source;

/* Such as "2.0.0". */
const char *flowinit_version(void);

/* 1, since every build can use a GPU. A run's summary says what it ran on. */
int flowinit_has_cuda(void);

/* Reads and checks the sources; later ones override earlier ones. Touches no device and writes
 * nothing. Destroy *run whatever the status: it holds the message. */
flowinit_status flowinit_create(flowinit_run **run, const flowinit_source *sources, size_t count);

/* Accepts NULL. */
void flowinit_destroy(flowinit_run *run);

/* Why the last call failed, or "". Valid until the next call on the run. */
const char *flowinit_message(const flowinit_run *run);

/* Evaluates the initial and boundary states on the host, and refuses them as a run would. Allocates
 * no grid and writes nothing; a huge grid is sampled. A grid or a tile that does not fit is refused
 * if compute.backend names a back end that is present, and is otherwise a note to the observer. */
flowinit_status flowinit_check(flowinit_run *run);

/* Compiles every GPU kernel that the run can use into the cache, for an architecture such as
 * "sm_90". Needs NVRTC, but no GPU. A run otherwise compiles what it lacks as it starts. */
flowinit_status flowinit_compile(flowinit_run *run, const char *architecture);

/* Opens the device, allocates the fields, and fills them from `initial` or the restart snapshot.
 * Calling it again starts a new run, with a new series of snapshots. */
flowinit_status flowinit_initialize(flowinit_run *run);

/* Applies the config's `filter` group. */
flowinit_status flowinit_filter(flowinit_run *run);

/* Steps until exactly `time`, or until solver.max_steps. Records the probes, history, lines and
 * movies that the config names, and otherwise writes nothing. Lines and movies need a
 * solver.end_time; their diagrams and MP4s are made there, or when the output is closed. */
flowinit_status flowinit_advance(flowinit_run *run, double time);

/* The same for so many steps, whatever solver.end_time is. */
flowinit_status flowinit_advance_steps(flowinit_run *run, int64_t steps);

/* From now on, the constant names[n] is values[n]. Only those of the formulas of sides, sources,
 * outputs and `exact` can change. If any is refused, none does. Snapshots record the values in
 * force, and flowinit_initialize() goes back to the config's. */
flowinit_status flowinit_set_constants(flowinit_run *run, const char *const *names,
                                       const double *values, size_t count);

/* Keeps a copy of the flow on its device, and gives its number. It lasts until it is forgotten, or
 * the run is initialized again or destroyed. */
flowinit_status flowinit_save(flowinit_run *run, int64_t *saved);

/* Brings back its fields, maps, time, step and constants, any number of times. The tables are cut
 * back, and later snapshots and frames are set aside in superseded_N/. */
flowinit_status flowinit_restore(flowinit_run *run, int64_t saved);

/* Frees it. A number that is not in use is ignored. */
flowinit_status flowinit_forget(flowinit_run *run, int64_t saved);

/* Writes the next snapshot and its images, and updates the index. The first call locks the output
 * name, and moves an earlier run's files to previous/. */
flowinit_status flowinit_write_snapshot(flowinit_run *run);

/* Completes what flowinit_advance() has recorded, unlocks the output name, and keeps the fields.
 * Later output begins a new series. flowinit_destroy() does this too, except among MPI ranks. */
flowinit_status flowinit_close_output(flowinit_run *run);

/* The whole run that the config describes, as the flowinit program makes it. After
 * flowinit_initialize(), it goes on from the fields as they stand and does not filter them. An
 * ensemble can only be executed, checked, compiled and described. */
flowinit_status flowinit_execute(flowinit_run *run);

/* Draws output.images and output.movies from the snapshots that the FLOWINIT_INDEX source lists,
 * and writes nothing else. */
flowinit_status flowinit_render(flowinit_run *run);

/* Fields are named as in a snapshot: "density", "velocity_x", "velocity_y", "pressure",
 * "sound_speed", "momentum_x", "momentum_y" and "total_energy"; and any tracer, "fraction_GAS",
 * "density_NAME" or "energy_per_pressure" that the config gives rise to.
 * `values` holds `count` = nx * rows doubles, x running fastest. */
flowinit_status flowinit_get_field(flowinit_run *run, const char *name, double *values,
                                   size_t count);

/* The same for any quantity: a field, a built-in such as "mach", or a name from `derived`. Among
 * ranks, all must call it. */
flowinit_status flowinit_get_quantity(flowinit_run *run, const char *name, double *values,
                                      size_t count);

/* The cells' edges along x (axis 0) or y (axis 1), of the whole grid: nx + 1 or ny + 1 values. */
flowinit_status flowinit_get_edges(flowinit_run *run, int axis, double *edges, size_t count);

/* Where the flow stands. Either pointer may be NULL. */
flowinit_status flowinit_get_time(flowinit_run *run, double *time, int64_t *step);

/* Sets `fields` fields at once: values[n] is that of names[n]. All are conserved or all primitive,
 * and the rest of that set is kept; the density alone counts as primitive. If the config has no
 * initial state, the first call must give the density, and the pressure or the energy. If any
 * argument is refused, nothing changes. A state that is not physical is reported by the next call
 * that filters, steps or writes it. */
flowinit_status flowinit_set_state(flowinit_run *run, const char *const *names,
                                   const double *const *values, size_t fields, size_t count);

typedef struct {
  const void *data;  /* cell (i, first_row + j) is at (char *)data + j * pitch + i * value_size */
  size_t pitch;      /* in bytes */
  size_t value_size; /* sizeof(float) or sizeof(double) */
  int nx, ny;
  int first_row, rows; /* the rows that this rank holds; all of them without MPI */
  int cuda_device;     /* -1 if `data` is in host memory */
} flowinit_view;

/* A field where it lies, with all work on it finished. Valid until the fields next change. */
flowinit_status flowinit_view_field(flowinit_run *run, const char *name, flowinit_view *view);

typedef enum {
  FLOWINIT_SUMMARY_JSON,
  FLOWINIT_SUMMARY_TEXT,
  FLOWINIT_RESOLVED_CONFIG,     /* with the memory and disk that the run needs, as comments */
  FLOWINIT_KEY_REFERENCE,       /* works even if flowinit_create() failed */
  FLOWINIT_RESOLVED_CONFIG_JSON /* works even if only an input file made it fail */
} flowinit_topic;

/* *text is valid until the next call of this function on the run. */
flowinit_status flowinit_describe(flowinit_run *run, flowinit_topic topic, const char **text);

typedef struct {
  const char *note;  /* a line for the user; if it is not NULL, only it is set */
  const char *stage; /* "init", "filter", "stepping" or "output"; in an ensemble, "members" */
  double done;       /* the stage's fraction, from 0 to 1 */
  double time;
  int64_t step;
  double cell_updates_per_second;
  const char *
      detail; /* how a steady run or an ensemble stands, in place of the time and `done`; or NULL */
} flowinit_progress;

typedef enum { FLOWINIT_GO_ON, FLOWINIT_SAVE, FLOWINIT_STOP } flowinit_request;

/* Called several times a second. The answer counts in the "filter" and "stepping" stages, and
 * during a long "init". Only
 * flowinit_execute() saves snapshots, and it saves one on stopping between steps too. */
typedef flowinit_request (*flowinit_observer)(const flowinit_progress *progress, void *context);
void flowinit_observe(flowinit_run *run, flowinit_observer observer, void *context);

/* For programs that do not start and end MPI themselves. Joining returns this process's rank; or
 * -1, if MPI fails or if a build without MPI was launched as one of several ranks. */
int flowinit_join_ranks(void);
void flowinit_leave_ranks(void);

#ifdef __cplusplus
}
#endif
#endif
