// Fields from an HDF5 file, checked cell by cell on their way to the device.
#include "import.h"

#include <stdlib.h>

#include "dataset_names.h"
#include "dataset_sources.h"
#include "hdf5_guard.h"
#include "imported_cells.h"
#include "physics/mixture.h"

#define SINGLE_ROUNDING 2e-6

typedef struct {
  file_contents contents;
  hid_t file, datasets[MAX_FIELDS];
  hdf5_guard guard;
} source;

static void check_dataset(file_contents *s, int which, hid_t dataset, const mesh *m, report *r) {
  const hid_t space = H5Dget_space(dataset), type = H5Dget_type(dataset);
  hsize_t shape[H5S_MAX_RANK] = {0};
  const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
  const size_t size = H5Tget_class(type) == H5T_FLOAT ? H5Tget_size(type) : sizeof(double);
  s->rounding = fmax(s->rounding, size >= sizeof(double)  ? 1e-13
                                  : size == sizeof(float) ? SINGLE_ROUNDING
                                                          : 1e-2);
  if (H5Tget_class(type) > H5T_FLOAT) {
    refuse(r, "%s: %s holds neither reals nor integers", s->path, s->table.fields[which].name);
  } else if (is_clean(r) && rank >= 0 && find_row_axis(space, m) == NO_ROW_AXIS) {
    refuse(r, "%s: %s has shape (", s->path, s->table.fields[which].name);
    for (int n = 0; n < rank; n++)
      elaborate(r, "%s%llu", n > 0 ? ", " : "", (unsigned long long)shape[n]);
    elaborate(r, "), but the grid needs (ny, nx) = (%d, %d)", m->ny, m->nx);
    if (rank == 2 && shape[0] == (hsize_t)m->nx && shape[1] == (hsize_t)m->ny)
      elaborate(r, "; it looks transposed, so write array.T");
  }
  H5Tclose(type);
  H5Sclose(space);
}

static bool has_other_value(hid_t file, const char *property, const gas_settings *g, double own) {
  double stored;
  return read_attribute(file, attribute_of_gas(property, g).text, H5T_NATIVE_DOUBLE, &stored) &&
         stored != own;
}

// Whether the file's energy may be that of other gases than the config's. Notes its gamma.
static bool is_of_other_gases(source *s, const config *c) {
  file_contents *in = &s->contents;
  const bool has_own_mixture = H5Lexists(s->file, "energy_per_pressure", H5P_DEFAULT) > 0;
  int64_t version = 1;
  read_attribute(s->file, "format_version", H5T_NATIVE_INT64, &version);
  if (!has_own_mixture && !(version > 1 && has_gases(&c->mixture)))
    read_attribute(s->file, "gamma", H5T_NATIVE_DOUBLE, &in->gamma);
  if (!has_gases(&c->mixture))
    return has_own_mixture || (!isnan(in->gamma) && in->gamma != c->mixture.gamma[0]);
  bool differs = !has_own_mixture;
  for (int n = 0; n < c->gases.count; n++) {
    const gas_settings *g = &c->gases.items[n];
    differs |= has_other_value(s->file, "gamma", g, g->gamma) ||
               has_other_value(s->file, "gas_constant", g, g->gas_constant) ||
               (n > 0 && !(in->present >> carried_field(n) & 3));
  }
  return differs;
}

static void choose_variables(source *s, const config *c, report *r) {
  file_contents *in = &s->contents;
  // A snapshot in another precision than its run's has the digits of single precision.
  int64_t run_value_size = 0;
  if (read_attribute(s->file, "run_value_size", H5T_NATIVE_INT64, &run_value_size))
    in->rounding = fmax(in->rounding, SINGLE_ROUNDING);
  const bool is_foreign = is_of_other_gases(s, c);
  if (is_foreign && !has_gases(&c->mixture) && isnan(in->gamma))
    in->present &= ~(1U << TOTAL_ENERGY);
  const unsigned absent = ~in->present & ((1U << FLOW_FIELDS) - 1);
  const unsigned no_conserved = mask_of(&in->table, CONSERVED_VARIABLES) & absent,
                 no_primitive = mask_of(&in->table, PRIMITIVE_VARIABLES) & absent;
  // Another gas keeps its pressure rather than its energy. So does a flow that was rounded for its
  // snapshot, since a low pressure is lost in the rounding of a high energy.
  const bool keeps_pressure = is_foreign || run_value_size == sizeof(double);
  in->known =
      no_conserved || (keeps_pressure && !no_primitive) ? PRIMITIVE_VARIABLES : CONSERVED_VARIABLES;
  const unsigned lacking = __builtin_popcount(no_conserved) < __builtin_popcount(no_primitive)
                               ? no_conserved
                               : no_primitive;
  if (lacking && !*s->guard.cause && is_clean(r)) {
    refuse(r,
           "%s has no dataset %s; it needs density, velocity_x, velocity_y and pressure, or "
           "density, momentum_x, momentum_y and total_energy",
           in->path, in->table.fields[__builtin_ctz(lacking)].name);
    list_names(s->file, r);
  }
}

static void open_source(source *s, const char *path, const config *c, report *r) {
  *s = (source){{path, field_table_of(c), c->mixture, .gamma = NAN}};
  file_contents *in = &s->contents;
  s->file = begin_reading(path, &s->guard, r);
  for (int n = 0; n < in->table.count && is_clean(r); n++) {
    const short_text name = find_name(s->file, path, in->table.fields[n].name, r);
    s->datasets[n] = *name.text ? open_whole_dataset(s->file, path, name.text, r) : H5I_INVALID_HID;
    if (s->datasets[n] < 0)
      continue;
    in->present |= 1U << n;
    check_dataset(in, n, s->datasets[n], &c->mesh, r);
  }
  choose_variables(s, c, r);
}

static bool close_source(source *s, report *r) {
  for (int n = 0; n < MAX_FIELDS; n++)
    if (s->datasets[n] > 0)
      H5Dclose(s->datasets[n]);
  return end_reading(s->contents.path, s->file, &s->guard, r);
}

bool start_hdf5(void) { return H5open() >= 0; }

bool check_fields(const char *path, const config *c, report *r) {
  source s;
  open_source(&s, path, c, r);
  return close_source(&s, r);
}

static void import_block(source *s, const body_geometry *geometry, storage *store, block at,
                         double *values, report *r) {
  const file_contents *in = &s->contents;
  const size_t count = cells_in(at), fields = (size_t)in->table.count;
  for (size_t n = 0; n < fields; n++)
    if (in->present >> n & 1)
      transfer_block(s->datasets[n], &store->subdomain, at, H5T_NATIVE_DOUBLE, values + n * count,
                     NULL);
  double given[MAX_FIELDS] = {0};
  for (size_t k = 0; k < count && !*s->guard.cause && is_clean(r); k++) {
    for (size_t n = 0; n < fields; n++)
      given[n] = values[n * count + k];
    const int i = at.i + (int)k % at.width,
              j = store->subdomain.first_row + at.j + (int)k / at.width;
    if (!is_solid_cell(geometry, i, j))
      complete_cell(in, given, i, j, r);
    for (size_t n = FLOW_FIELDS; n < fields; n++)
      values[n * count + k] = given[n];
  }
  for (int v = 0; v < in->table.independent; v++) {
    const int which = in->table.variables[in->known][v];
    store_doubles(store, which, at, values + (size_t)which * count);
  }
}

bool import_fields(const char *path, const config *c, const body_geometry *geometry, storage *store,
                   report *r) {
  source s;
  open_source(&s, path, c, r);
  double *values = allocate_or_fail(r, STAGE_BYTES, 1);
  for (block at = {0}; is_clean(r) && !*s.guard.cause &&
                       next_block(&store->subdomain, STAGE_BYTES,
                                  (size_t)count_of_fields(c) * sizeof(double), &at);)
    import_block(&s, geometry, store, at, values, r);
  free(values);
  store->backend->derive(&store->device, &store->subdomain, &store->planes, s.contents.known);
  return close_source(&s, r);
}

bool import_dataset(const char *path, const char *name, int plane, storage *store, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  const bool exists = is_clean(r) && H5Lexists(file, name, H5P_DEFAULT) > 0;
  const hid_t dataset = exists ? open_whole_dataset(file, path, name, r) : H5I_INVALID_HID;
  double *values = dataset > 0 ? allocate_or_fail(r, STAGE_BYTES, 1) : NULL;
  for (block at = {0}; values && is_clean(r) && !*guard.cause &&
                       next_block(&store->subdomain, STAGE_BYTES, sizeof(double), &at);) {
    transfer_block(dataset, &store->subdomain, at, H5T_NATIVE_DOUBLE, values, NULL);
    store_doubles(store, plane, at, values);
  }
  free(values);
  if (dataset > 0)
    H5Dclose(dataset);
  return end_reading(path, file, &guard, r) && exists;
}
