// What the files that read fields share among themselves.
#ifndef FLOWINIT_HDF5_FIELD_FILE_H
#define FLOWINIT_HDF5_FIELD_FILE_H

#include "geometry/geometry.h"
#include "guard.h"
#include "problem/output_settings.h"
#include "state/field_table.h"
#include "state/margins/margins.h"

// dataset_names.c

// The name at the top of the file that is `wanted`, or else differs only in case; "" if there is
// none. Refuses a choice between two.
short_text find_name(hid_t file, const char *path, const char *wanted, report *);

// Adds the file's datasets and groups to the message of a failure.
void list_names(hid_t file, report *);

// dataset_sources.c

// Opens a dataset under a guard, and refuses it unless all that it needs is at hand: the target of
// its link, its filters, its external storage and its virtual sources. Close any result above 0.
hid_t open_whole_dataset(hid_t file, const char *path, const char *name, report *);

// imported_cells.c

// What a file of fields holds.
typedef struct {
  const char *path;
  field_table table;
  gas_mixture mixture;
  unsigned present;
  double gamma;    // the file's own, or NaN if it names none
  double rounding; // how far the coarsest dataset may be from agreeing with the others
  variable_set known;
  bool is_partial; // it has neither set whole; what it lacks gets a stand-in
} file_contents;

// `values` has a place for each field. Afterward it holds the whole `known` set.
bool complete_cell(const file_contents *, double values[MAX_FIELDS], int i, int j, report *);

typedef struct {
  char text[48];
} attribute_name;

// Such as gamma_helium.
attribute_name attribute_of_gas(const char *property, const gas_settings *);

// field_file.c
typedef struct {
  file_contents contents;
  grid_size size; // of the datasets
  hid_t file, datasets[MAX_FIELDS];
  hdf5_guard guard;
} field_file;

// A snapshot; or for NULL, `initial.file`. Close it whatever the result.
void open_field_file(field_file *, const char *snapshot, const problem *, report *);
bool close_field_file(field_file *, report *);

static inline bool is_read_well(const field_file *s, const report *r) {
  return is_clean(r) && !*s->guard.cause;
}

// Reads a block of the file's own grid, one field after another.
void read_field_block(const field_file *, block, double *values);

// Datasets of `initial.file` that hold a field under another name, and would
// silently go unread.
// Bit v of `lacking` stands for primitive_fields[v]. Refuses a file that seems to hold one of
// those.
bool check_nothing_unread(const field_file *, unsigned lacking, report *);

// pieces.c

// Those of the domain, or those of the margins. `values` are all of them, as state/split_pieces.h
// has them. Reading returns whether the file has just those pieces.
void put_pieces(hid_t owner, const cut_grid *, bool of_margins, const field_table *, hid_t type,
                const double *values, report *);
bool read_pieces(hid_t owner, const cut_grid *, bool of_margins, const field_table *,
                 double *values, report *);

void put_doubles_as(hid_t owner, const char *name, hid_t type, int rank, const hsize_t *shape,
                    const double *values);

// Once the cells have their values. Pieces that the file lacks take their cells'.
void import_pieces(const field_file *, const body_geometry *, storage *, report *);

// Returns whether there is such a dataset, with that many values.
bool read_array(hid_t owner, const char *name, size_t count, double *values);

// margins.c
void put_margins(hid_t group, const margin_values *, hid_t type);

// resample.c

// Whether its cells are not the grid's. Those of a file with no edges are taken to be, if they are
// as many.
bool has_other_cells(const field_file *, const mesh *, report *);
void resample_fields(const field_file *, storage *, report *); // fills every plane

#endif
