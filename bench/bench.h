// The parts of flowinit-bench. It times the kernels that flowinit itself launches.
#ifndef FLOWINIT_BENCH_H
#define FLOWINIT_BENCH_H

#include "reference.h"
#include "state/device.h"

enum { MAX_SIZES = 64, MAX_TILES = 256, MAX_PASSES = 1000, MAX_BENCH_THREADS = 1024 };

// The first are numbered as bench_kind has them, and the rest are those of flows.h.
enum {
  BENCH_KERNELS = BASIC_COUNT + 10,
  STEP_OF_CONFIG = BENCH_KERNELS - 1,
  BASIC_KERNELS = (1 << BASIC_COUNT) - 1
};

typedef struct {
  const char *name;
  bench_kind kind;
  int values_moved, operations; // per cell; a multiply-add is one operation
  int planes, inputs;           // the first `inputs` planes hold data, and the rest start as NaN
  bool has_plain;
  const char *flow, *scalars; // what its config adds to the plain step's, and a value that it gives
} kernel_facts;

// kernels.c
extern const kernel_facts kernels[BENCH_KERNELS];
int operations_of_stencil(const filter_stencil *);

typedef struct {
  unsigned kernels, named_kernels; // bit n stands for kernels[n]
  tile sizes[MAX_SIZES], tiles[MAX_TILES];
  int size_count, tile_count, passes, device, threads;
  filter_stencil stencil;
  bool sweeps, names_device, has_grid_of_config;
  backend_choice backend;
  unsigned precisions;        // bit n stands for precision_choice n; 0 if none was named
  precision_choice precision; // that is being measured
  enum { AS_TABLE, AS_JSON, AS_CSV } format;
  const char *config, *tiles_file, *compared[2];
} options;

// options.c. Exits on bad usage, and after --help and --version.
void parse_options(int argc, char **argv, options *);

// One kernel on one grid.
typedef struct {
  storage *storage;
  int kernel, passes;
  filter_stencil stencil;
  const char *config; // the file, for STEP_OF_CONFIG
  bool has_grid_of_config;
  flowinit_run *flow; // which has a storage of its own; or NULL
  reference reference;
  double *sum;  // on the device, for dot
  double *rows; // STAGING_BYTES of room
} workload;

// workload.c. Close a workload whatever the result of opening it.
context bench_context(tile size, precision_choice);
bool open_workload(workload *, storage *, int kernel, tile size, const options *, report *);
void close_workload(workload *);
tile run_workload(const workload *, tile, bool plain); // queues it, and returns the tile used
int sweeps_of_workload(const workload *, bool plain);  // through memory
bool verify_workload(const workload *, tile *, bool plain, report *); // sets the tile to that used

// timing.c
typedef struct {
  double median, min, q1, q3;
} timing;
timing time_workload(const workload *, tile, bool plain);
double measure_arithmetic(storage *); // multiply-adds per second

typedef struct {
  int kernel;
  precision_choice precision;
  bool plain, is_default, fits_in_cache, verified;
  tile size, tile;
  int passes, sweeps;
  double bytes, copy_rate; // the latter in bytes per second, on the same grid
  double arithmetic_rate;  // in its precision
  timing seconds;
} result;

static inline double cell_rate(const result *t) {
  return (double)t->size.width * t->size.height * t->passes / t->seconds.median;
}

// winners.c. Both look at the kernel's tuned results on the largest grid, and may return NULL.
const result *fastest_result(int kernel, const result *, int count);
const result *result_to_save(int kernel, const result *, int count); // if it beats the default

// report.c
short_text pair_text(tile);
void print_heading(const options *, const storage *);
void print_row(const options *, const storage *, const result *);
void print_findings(const options *, const result *, int count); // of one precision, in a table
bool print_json(const options *, const storage *, const result *, int count, report *);

// compare.c. Prints the ratios of two runs' JSON, and fails if a rate fell. If none did, it
// counts those whose noise could hide a fall.
enum { NO_VERDICT_STATUS = 3 };
bool compare_runs(const char *const paths[2], int *undecided, report *);

// tiles_file.c. Checking refuses a file that saving would, and changes nothing.
bool check_tiles_file(const options *, report *);
bool save_tiles(const options *, const char *device_name, const result *, int count, report *);

#endif
