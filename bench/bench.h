// The parts of flowinit-bench. It times the table of operations that flowinit itself calls.
#ifndef FLOWINIT_BENCH_H
#define FLOWINIT_BENCH_H

#include "reference.h"
#include "state/device.h"

enum { MAX_SIZES = 64, MAX_TILES = 256, MAX_PASSES = 1000 };

typedef struct {
  const char *name;
  int values_moved;   // per cell
  int planes, inputs; // the first `inputs` planes hold data, and the rest start as NaN
  bool has_plain;
} kernel_facts;
extern const kernel_facts kernels[KERNEL_COUNT];

typedef struct {
  unsigned kernels; // bit n stands for kernel_kind n
  tile sizes[MAX_SIZES], tiles[MAX_TILES];
  int size_count, tile_count, passes;
  bool sweeps;
  backend_choice backend;
  precision_choice precision;
  enum { AS_TABLE, AS_JSON, AS_CSV } format;
  const char *tiles_file;
} options;

// options.c. Exits on bad usage, and after --help and --version.
void parse_options(int argc, char **argv, options *);

// One kernel on one grid.
typedef struct {
  storage *storage;
  kernel_kind kernel;
  int passes;
  step_clock *clocks;
  reference reference;
  double *rows; // STAGE_BYTES of room
} workload;

// workload.c. Close a workload whatever the result of opening it.
subdomain bench_subdomain(tile size);
bool open_workload(workload *, storage *, kernel_kind, tile size, int passes, report *);
void close_workload(workload *);
tile run_workload(const workload *, tile, bool plain); // queues it, and returns the tile used
bool verify_workload(const workload *, tile, bool plain, report *);

// timing.c
typedef struct {
  double median, min, q1, q3;
} timing;
timing time_workload(const workload *, tile, bool plain);

typedef struct {
  kernel_kind kernel;
  bool plain, is_default, fits_in_cache, verified;
  tile size, tile;
  int passes;
  double bytes, copy_rate; // the latter in bytes per second, on the same grid
  timing seconds;
} result;

static inline double cell_rate(const result *t) {
  return (double)t->size.width * t->size.height * t->passes / t->seconds.median;
}

// winners.c. Both look at the kernel's tuned results on the largest grid, and may return NULL.
const result *fastest_result(kernel_kind, const result *, int count);
const result *result_to_save(kernel_kind, const result *, int count); // if it beats the default

// report.c
void print_heading(const options *, const storage *);
void print_row(const options *, const storage *, const result *);
bool print_ending(const options *, const storage *, const result *, int count, report *);

// tiles_file.c. Checking refuses a file that saving would, and changes nothing.
bool check_tiles_file(const options *, report *);
bool save_tiles(const options *, const char *device_name, const result *, int count, report *);

#endif
