// Fields from an HDF5 file, checked cell by cell on their way to the device.
#include "import.h"

#include <stdlib.h>

#include "field_file.h"
#include "formula/given_state.h"
#include "problem/problem.h"

bool start_hdf5(void) {
  hdf5_guard guard;
  begin_guard(&guard);
  H5open();
  return end_guard(&guard);
}

// Bit v stands for a point's value v. The fractions come all together, or not at all.
static unsigned values_not_in(const file_contents *in, bool has_tube) {
  const gas_mixture *m = &in->mixture;
  unsigned lacking = 0;
  for (int v = 0; v < STATE_SIZE && in->is_partial; v++)
    lacking |=
        (unsigned)!(gives(in->present, primitive_fields[v]) || (v < 3 && gives(in->present, v)))
        << v;
  const unsigned fractions = (in->present >> FLOW_FIELDS) & ((1U << 2 * first_tracer_of(m)) - 1);
  for (int k = 0; k < scalar_count(m) && has_tube; k++)
    lacking |= (unsigned)!(k < first_tracer_of(m) ? fractions : in->present >> scalar_field(k) & 3)
               << value_of_scalar(m, k);
  return lacking;
}

static unsigned values_in(const file_contents *in) {
  unsigned all = (1U << STATE_SIZE) - 1;
  for (int k = 0; k < scalar_count(&in->mixture); k++)
    all |= 1U << value_of_scalar(&in->mixture, k);
  return all & ~values_not_in(in, true);
}

bool check_initial_file(problem *p, char *note, size_t size, report *r) {
  field_file s;
  open_field_file(&s, NULL, p, r);
  p->initial.not_in_file = values_not_in(&s.contents, p->initial.has_tube);
  report text = {0};
  for (int v = 0; v < STATE_SIZE; v++)
    if (gives(p->initial.not_in_file, v))
      elaborate(&text, "%s %s", *text.message ? "," : " gives no",
                field_names[primitive_fields[v]]);
  if (has_other_cells(&s, &p->mesh, r))
    elaborate(&text, "%s has %dx%d cells, and is being resampled to %dx%d",
              *text.message ? ";" : "", s.size.nx, s.size.ny, p->mesh.nx, p->mesh.ny);
  H5G_info_t root = {0};
  if (is_read_well(&s, r) && s.contents.is_partial && H5Aexists(s.file, "format_version") == 0 &&
      check_nothing_unread(&s, p->initial.not_in_file, r))
    H5Gget_info(s.file, &root);
  if (is_read_well(&s, r) && overwrites_file(p, values_in(&s.contents)))
    refuse(r,
           "initial.regions overwrite the state of %s everywhere; to start from the file, set "
           "initial.regions=(), or have them name only what is to change",
           p->initial.file);
  const bool has_unused = root.nlinks > (hsize_t)__builtin_popcount(s.contents.present);
  if (has_unused) {
    elaborate(&text, "%s holds data that is not read", *text.message ? ", but" : "");
    list_names(s.file, &text);
  }
  snprintf(note, size, "%s%s%.2000s", has_unused ? "warning: " : "",
           *text.message ? p->initial.file : "", text.message);
  return close_field_file(&s, r);
}

static void import_block(const field_file *s, const body_geometry *geometry, storage *store,
                         block at, double *values, report *r) {
  const file_contents *in = &s->contents;
  const size_t count = cells_in(at), fields = (size_t)in->table.count;
  read_field_block(s, (block){at.i, store->context.patch.first_row + at.j, at.width, at.height},
                   values);
  double given[MAX_FIELDS] = {0};
  for (size_t k = 0; k < count && is_read_well(s, r); k++) {
    for (size_t n = 0; n < fields; n++)
      given[n] = values[n * count + k];
    const int i = at.i + (int)k % at.width,
              j = store->context.patch.first_row + at.j + (int)k / at.width;
    if (!is_solid_cell(geometry, i, j))
      complete_cell(in, given, i, j, r);
    for (size_t n = 0; n < fields; n++)
      values[n * count + k] = given[n];
  }
  for (int v = 0; v < in->table.independent; v++) {
    const int which = in->table.variables[in->known][v];
    store_doubles(store, which, at, values + (size_t)which * count);
  }
}

static void import_cells(const field_file *s, const body_geometry *geometry, storage *store,
                         report *r) {
  double *values = allocate_or_fail(r, STAGING_BYTES, 1);
  for (block at = {0};
       is_read_well(s, r) && next_block(&store->context.patch, STAGING_BYTES,
                                        (size_t)s->contents.table.count * sizeof(double), &at);)
    import_block(s, geometry, store, at, values, r);
  free(values);
  derive_planes(store, s->contents.known);
}

bool import_fields(const char *snapshot, const problem *p, const body_geometry *geometry,
                   storage *store, report *r) {
  field_file s;
  open_field_file(&s, snapshot, p, r);
  if (has_other_cells(&s, &p->mesh, r))
    resample_fields(&s, store, r);
  else
    import_cells(&s, geometry, store, r);
  import_pieces(&s, geometry, store, r);
  return close_field_file(&s, r);
}

bool import_dataset(const char *path, const char *name, int plane, storage *store, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  const bool exists = is_clean(r) && has_link(file, name);
  const hid_t dataset = exists ? open_whole_dataset(file, path, name, r) : H5I_INVALID_HID;
  double *values = dataset > 0 ? allocate_or_fail(r, STAGING_BYTES, 1) : NULL;
  for (block at = {0}; values && is_clean(r) && !*guard.cause &&
                       next_block(&store->context.patch, STAGING_BYTES, sizeof(double), &at);) {
    transfer_block(dataset, size_of_grid(&store->context.patch.grid),
                   store->context.patch.first_row, at, H5T_NATIVE_DOUBLE, values, NULL);
    store_doubles(store, plane, at, values);
  }
  free(values);
  if (dataset > 0)
    H5Dclose(dataset);
  return end_reading(path, file, &guard, r) && exists;
}

// Pieces that a snapshot lacks take their cells' edges.
static void read_edge(hid_t file, const char *path, initial_edges *edges, int which, report *r) {
  char name[32];
  snprintf(name, sizeof name, "%s/%s", EDGES_GROUP, name_of_edge(which));
  const size_t count = (size_t)edges->fields * edges->length[which];
  if (!has_link(file, EDGES_GROUP) || read_array(file, name, count, edges->host[which]))
    return;
  if (which == SPLIT_PIECES)
    for (size_t n = 0; n < count; n++)
      edges->host[which][n] = NAN;
  else if (has_link(file, name))
    refuse(r, "%s: %s does not have the shape (%d, %zu)", path, name, edges->fields,
           edges->length[which]);
}

bool read_edges(const char *path, initial_edges *edges, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  for (int s = 0; s < EDGE_COUNT && is_clean(r); s++)
    if (edges->host[s])
      read_edge(file, path, edges, s, r);
  return end_reading(path, file, &guard, r);
}
