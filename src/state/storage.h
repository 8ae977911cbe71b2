// The pitched planes on one device: allocating them, launching kernels on them, and moving cells to
// and fro.
#ifndef FLOWINIT_STORAGE_H
#define FLOWINIT_STORAGE_H

#include "backend.h"
#include "base/report.h"

enum {
  ROW_LEAD =
      256, // bytes before a row's first cell or margin: room for the ghost cells; keeps alignment
  STAGING_BYTES = 16 << 20 // the most that passes between host and device at once
};

// A piece takes gas from a pool whose members have slopes.
enum { CUT_CELL_REACH = 3 };

// Where each row that lies within that reach of the patch's bottom [0], or of its top [1], starts
// in the lists that ranks exchange. Element CUT_CELL_REACH is that edge itself.
typedef int row_starts[2][2 * CUT_CELL_REACH + 1];
typedef struct {
  row_starts split_starts, receipt_starts;
} halo_lists;

static inline void note_row_start(halo_lists *lists, const patch *local, int j, int split,
                                  int receipt) {
  for (int end = 0; end < 2; end++) {
    const int n = j - end * local->rows + CUT_CELL_REACH;
    if (n < 0 || n > 2 * CUT_CELL_REACH)
      continue;
    lists->split_starts[end][n] = split;
    lists->receipt_starts[end][n] = receipt;
  }
}

typedef struct {
  const backend *backend;
  device device;
  size_t value_size;
  context context;                             // its planes are the fields as they stand
  const axis_cell *host_axes[2];               // while its grid has copies on the device
  void *allocations[2 * MAX_FIELDS], *staging; // the fields, and then any other planes
  int allocation_count;
  halo_lists lists;
  void *scratch;
  size_t scratch_bytes;
  bool is_behind_next_step; // what is queued now need not wait for the kernel ahead of it
  bool times_parts;         // each launch then waits for its kernel
  double part_seconds[PART_COUNT];
} storage;

// Every kernel is launched here. Returns the tile that a tuned one used.
tile launch_with(storage *, const context *, const job *);
static inline tile launch(storage *store, const job *j) {
  return launch_with(store, &store->context, j);
}
void launch_on_planes(storage *, const planes *, const job *); // other than those as they stand

static inline block all_cells(const patch *local) {
  return (block){0, 0, local->grid.nx, local->rows};
}
static inline block with_ghost_cells(const patch *local, int depth) {
  const int beyond = local->grid.ny == 1 ? 0 : depth;
  return (block){-depth, -beyond, local->grid.nx + 2 * depth, local->rows + 2 * beyond};
}
static inline block items(int count) { return (block){0, 0, count, 1}; }

// Its context, with a grid that the host can read.
context on_host(const storage *);
void send_axes(storage *);

// Every array that is laid out as a plane's values are has these. The last is its length, without
// the pieces of split cells.
static inline ptrdiff_t stride_of(const storage *store) {
  return (ptrdiff_t)(store->context.patch.pitch / store->value_size);
}
size_t bytes_before_row(size_t value_size, const patch *); // its first cell of the domain
ptrdiff_t values_before_domain(const storage *);
size_t values_in_plane(const storage *);

// Of the cells alone.
void derive_planes(storage *, variable_set known);

// As fields/split_cells.h tells: the split cells follow their pieces, or the pieces their cells.
void settle_pieces(storage *, variable_set known);
void follow_split_cells(storage *, double rounding, bool looks_beside);

// Waits for the queued work, and reports the first failure of the device.
bool finish_device(storage *, report *);

// What `count` planes of the patch take, with their ghost cells and padding.
double plane_bytes(const backend *, size_t value_size, const patch *, int count);

bool allocate_planes(storage *, int count, report *);
void *allocate_plane(storage *, report *); // one more, which is released with them; NULL on failure
void release_planes(storage *);

// A copy of `bytes` of host memory, or uninitialized for NULL. Releasing NULL does nothing.
void *device_array(storage *, const void *host, size_t bytes);
void *try_device_array(storage *, size_t bytes); // too little memory gives NULL, but no failure
void release_array(storage *, const void *array);

// Room on the device for one result at a time, which the next call may move. NULL if the device
// fails.
void *scratch_array(storage *, size_t bytes);

// Between any two of host and device, after the queued work; returns when done.
void copy_bytes(storage *, void *to, const void *from, size_t bytes);

static inline size_t cells_in(block b) { return (size_t)b.width * (size_t)b.height; }

// Moves on to the next block of at most `bytes / bytes_per_cell` cells. Start from a zeroed one.
bool next_block_within(tile size, size_t bytes, size_t bytes_per_cell, block *);
static inline bool next_block(const patch *local, size_t bytes, size_t bytes_per_cell, block *at) {
  return next_block_within((tile){local->grid.nx, local->rows}, bytes, bytes_per_cell, at);
}

// The block's values, packed, in the fields' precision. Valid until the next transfer.
const void *fetch_block(storage *, int which, block);

// These convert, and take a block of at most STAGING_BYTES in double precision.
void fetch_doubles(storage *, int which, block, double *values);
void fetch_line(storage *, int which, block, double *values); // one row or column, of any length
void store_doubles(storage *, int which, block, const double *values);

#endif
