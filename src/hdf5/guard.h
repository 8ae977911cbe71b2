// Checks every HDF5 call at once. While a guard is on, any call on this thread that fails leaves
// its cause in the guard, and prints nothing. Calls on what it failed to make then fail harmlessly.
// Other threads wait for the guard to end, so every HDF5 call must be made under one, and no call
// that waits for another thread or rank may be.
#ifndef FLOWINIT_HDF5_GUARD_H
#define FLOWINIT_HDF5_GUARD_H

#include <hdf5.h>

#include "base/files.h"
#include "state/storage.h"

enum { FIRST_WITH_PIECES = 3, FORMAT_VERSION = 3 }; // the latter is the newest
#define EDGES_GROUP "initial_edges"
#define MARGINS_GROUP "open_margins"
#define MAPS_GROUP "exact_maps"
#define PIECES_GROUP "split_cells"

typedef struct {
  char cause[256]; // of the first failure, or ""
  H5E_auto2_t earlier_handler;
  void *earlier_data;
} hdf5_guard;

void begin_guard(hdf5_guard *);
bool end_guard(hdf5_guard *); // whether every call succeeded

// Takes no file lock, so that a reader or an editor elsewhere stops nothing.
typedef enum { HDF5_READ, HDF5_UPDATE, HDF5_CREATE } hdf5_access;
hid_t open_hdf5(const char *path, hdf5_access);

// Begins the guard and opens a user's file; then closes it, and refuses it if any call failed.
hid_t begin_reading(const char *path, hdf5_guard *, report *);
bool end_reading(const char *path, hid_t file, hdf5_guard *, report *);

// The same for the temporary file of one that is being written.
hid_t begin_writing(const file_name *, hdf5_access, hdf5_guard *);
bool end_writing(const file_name *, hid_t file, hdf5_guard *, report *);

// Properties without times, so that equal runs give equal bytes. make_dataset closes them.
hid_t timeless(hid_t property_class);
hid_t make_dataset(hid_t owner, const char *name, hid_t type, int rank, const hsize_t *shape,
                   hid_t properties);
void put_dataset(hid_t owner, const char *name, hid_t type, int rank, const hsize_t *shape,
                 const void *values);
hid_t make_group(hid_t owner, const char *name);

static inline bool has_link(hid_t file, const char *name) {
  return H5Lexists(file, name, H5P_DEFAULT) > 0;
}

// Returns whether the file has this attribute, as one number.
bool read_attribute(hid_t file, const char *name, hid_t type, void *value);

typedef struct {
  int nx, ny;
} grid_size;

static inline grid_size size_of_grid(const mesh *m) { return (grid_size){m->nx, m->ny}; }

// The axis that y runs along, with x along the next, in a shape of (ny, nx), (1, ny, nx) or
// (ny, nx, 1). A grid one cell wide may also be (ny,), or (nx,), for which this is -1.
enum { NO_ROW_AXIS = -2 };
int find_row_axis(hid_t space, grid_size);

// Reads a block of such a dataset `into` packed values, or if that is NULL writes it `from`
// them. The block's rows count from `first_row`.
void transfer_block(hid_t dataset, grid_size, int first_row, block, hid_t type, void *into,
                    const void *from);

#endif
