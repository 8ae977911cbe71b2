// The one table of operations, in four instances: (CPU, CUDA) x (single, double).
//
// Operations may be queued and return at once. The first failure is kept in the device and makes
// every later call of `copy_rows` and `finish` return false, so only those two need checking.
#ifndef FLOWINIT_BACKEND_H
#define FLOWINIT_BACKEND_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  char name[256], driver[64], compiler[64];
  size_t free_bytes, cache_bytes;
  double nominal_bandwidth; // bytes per second; 0 where unknown
  int index;
  int workers; // CPU threads, or GPU multiprocessors
  char failure[1024];
  bool is_out_of_memory; // that is the failure

  // For the back end's own use.
  void *stream, *start_event, *stop_event;
  double start_time;
  bool overlaps_launches;
} device;

// What does not depend on the precision. Releasing NULL does nothing.
typedef struct {
  const char *name;
  bool is_host;
  int (*count_devices)(void);
  bool (*open)(device *, int index, int threads);
  void (*select)(device *); // for the calling thread
  void (*close)(device *);
  // Rows start on 256-byte boundaries, and every byte is 0xff: a NaN in either precision.
  void *(*allocate_rows)(device *, size_t row_bytes, size_t rows, size_t *pitch);
  size_t (*expected_pitch)(size_t row_bytes);
  void (*release)(device *, void *);
  void *(*allocate_staging)(device *, size_t bytes); // host memory that the device copies fastest
  void (*release_staging)(device *, void *);
  // Between any two of host and device, after the queued work; returns when done.
  bool (*copy_rows)(device *, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                    size_t row_bytes, size_t rows);
  void (*queue_copy)(device *, void *to, const void *from, size_t bytes);
  bool (*finish)(device *);
  void (*start_timer)(device *);
  double (*stop_timer)(device *); // seconds that the work queued since the start took
  // GPUs only: the calling thread's context, or NULL. Neither of these creates one.
  void *(*current_context)(void);
  bool (*restore_context)(void *);
} runtime;

typedef enum {
  KERNEL_FILL,
  KERNEL_COPY,
  KERNEL_ADD,
  KERNEL_SWAP,
  KERNEL_INIT,
  KERNEL_FILTER,
  KERNEL_STEP,
  KERNEL_COUNT
} kernel_kind;

// The tiles that a kernel can run, and those worth trying: widths of 1, 2, 4 and 8 times
// `sweep_width` by the same multiples of `sweep_height`.
typedef struct {
  int width_multiple, max_width, max_height;
  int sweep_width, sweep_height;
} tile_rule;

// A tile of zero width asks for the tuned one. Each kernel returns the tile that it used.
typedef struct {
  const runtime *runtime;
  size_t value_size;

  tile_rule (*tile_rule)(kernel_kind, int passes); // a step's passes are its stages
  // The benchmark's fill (a), copy (b = a), add (a += b) and swap.
  tile (*stream)(device *, const subdomain *, kernel_kind, void *a, void *b, tile);

  // Nothing but multiply-adds, as many as the device can overlap; returns how many. It may write a
  // value.
  double (*multiply_add)(device *, void *result);
  // `plain` selects the one-thread-per-cell baseline.
  tile (*init_shock_tube)(device *, const subdomain *, const planes *, const shock_tube *, tile,
                          bool plain);
  // A block that is part of a row starts and ends on a multiple of 1,024, or at the row's end.
  void (*initialize)(device *, const subdomain *, const planes *, const initial_condition *, block);
  void (*derive)(device *, const subdomain *, const planes *, variable_set known);
  void (*reduce)(device *, const subdomain *, const planes *, span rows, row_reduction *);

  // Quantities. Arrays are in the device's memory. `fold` gives each fold's result for every row in
  // turn, and `compare` each row's norms.
  void (*sample)(device *, const subdomain *, const planes *, const evaluation *,
                 const cell_sample *, int count, double *values);
  void (*average)(device *, const subdomain *, const planes *, const evaluation *, span code,
                  binning, double *means);
  void (*fold)(device *, const subdomain *, const planes *, const evaluation *,
               const quantity_fold *, int count, double *results);
  void (*compare)(device *, const subdomain *, const planes *, const evaluation *,
                  const exact_field *, norms *results);

  // How many of `passes` the next sweep through memory makes. `filter` takes only such a number,
  // and several only if their reach is within the subdomain's rows and, for a stencil with no name,
  // its columns.
  int (*filter_depth)(const filter_stencil *, int passes);
  tile (*filter)(device *, const subdomain *, const void *from, void *to, const filter_stencil *,
                 int passes, tile, bool plain);

  // These do nothing unless the clock is running: short of the target, with a finite speed.
  void (*fill_ghost_cells)(device *, const subdomain *, const planes *, const scheme *,
                           step_clock *, ghost_pass);
  tile (*step)(device *, const subdomain *, const planes *, const scheme *, step_clock *, span rows,
               tile);

  void (*step_band)(device *, const subdomain *, const planes *, const scheme *, step_clock *,
                    band_stage);
  void (*find_sources)(device *, const subdomain *, const planes *, const scheme *, step_clock *);
  void (*complete_step)(device *, const subdomain *, const planes *, const scheme *, step_clock *);

  // Starts a round of physics/repair.h, if the step from this clock needs it. It takes the planes
  // as they stand after the step.
  void (*inspect)(device *, const subdomain *, const planes *, step_clock *, cell_mark *,
                  int round);

  void (*initialize_cut_cells)(device *, const subdomain *, const planes *,
                               const initial_condition *);
  void (*store_gravity)(device *, const subdomain *, const program *, const span code[2],
                        bool is_periodic);
  void (*filter_by_volume)(device *, const subdomain *, const void *from, void *to,
                           const filter_stencil *);
  // Fills the band's `loads`, and gives physics/band.h's force_in_row for each of `count`.
  void (*measure_walls)(device *, const subdomain *, const planes *, const scheme *, int count,
                        double *forces);
} backend;

extern const runtime cpu_runtime, cuda_runtime;
extern const backend cpu_backend_single, cpu_backend_double;
extern const backend cuda_backend_single, cuda_backend_double;

#ifdef __cplusplus
}
#endif
#endif
