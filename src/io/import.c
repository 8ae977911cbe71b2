// Fields from an HDF5 file, checked cell by cell on their way to the device.
#include "import.h"

#include <stdlib.h>

#include "dataset_names.h"
#include "dataset_sources.h"
#include "hdf5_guard.h"
#include "physics/ideal_gas.h"
#include "state/field_table.h"

#define SINGLE_ROUNDING 2e-6

typedef struct {
  const char *path;
  field_table table;
  hid_t file, datasets[MAX_FIELDS];
  hdf5_guard guard;
  unsigned present;
  double gamma;    // the file's own, or else the run's
  double rounding; // how far the coarsest dataset may be from agreeing with the others
  variable_set known;
} source;

static void check_dataset(source *s, int which, const mesh *m, report *r) {
  const hid_t space = H5Dget_space(s->datasets[which]), type = H5Dget_type(s->datasets[which]);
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

static void open_source(source *s, const char *path, const config *c, report *r) {
  *s = (source){.path = path, .table = field_table_of(c), .gamma = c->gamma};
  s->file = begin_reading(path, &s->guard, r);
  for (int n = 0; n < s->table.count && is_clean(r); n++) {
    const short_text name = find_name(s->file, path, s->table.fields[n].name, r);
    s->datasets[n] = *name.text ? open_whole_dataset(s->file, path, name.text, r) : H5I_INVALID_HID;
    if (s->datasets[n] < 0)
      continue;
    s->present |= 1U << n;
    check_dataset(s, n, &c->mesh, r);
  }
  read_attribute(s->file, "gamma", H5T_NATIVE_DOUBLE, &s->gamma);
  // A snapshot in another precision than its run's has the digits of single precision.
  int64_t run_value_size = 0;
  if (read_attribute(s->file, "run_value_size", H5T_NATIVE_INT64, &run_value_size))
    s->rounding = fmax(s->rounding, SINGLE_ROUNDING);
  const unsigned no_conserved = mask_of(&s->table, CONSERVED_VARIABLES) & ~s->present,
                 no_primitive = mask_of(&s->table, PRIMITIVE_VARIABLES) & ~s->present;
  // Another gas keeps its pressure rather than its energy. So does a flow that was rounded for its
  // snapshot, since a low pressure is lost in the rounding of a high energy.
  const bool keeps_pressure = s->gamma != c->gamma || run_value_size == sizeof(double);
  s->known =
      no_conserved || (keeps_pressure && !no_primitive) ? PRIMITIVE_VARIABLES : CONSERVED_VARIABLES;
  const unsigned lacking = __builtin_popcount(no_conserved) < __builtin_popcount(no_primitive)
                               ? no_conserved
                               : no_primitive;
  if (lacking && !*s->guard.cause && is_clean(r)) {
    refuse(r,
           "%s has no dataset %s; it needs density, velocity_x, velocity_y and pressure, or "
           "density, momentum_x, momentum_y and total_energy",
           path, s->table.fields[__builtin_ctz(lacking)].name);
    list_names(s->file, r);
  }
}

static bool close_source(source *s, report *r) {
  for (int n = 0; n < s->table.count; n++)
    if (s->present >> n & 1)
      H5Dclose(s->datasets[n]);
  return end_reading(s->path, s->file, &s->guard, r);
}

bool start_hdf5(void) { return H5open() >= 0; }

bool check_fields(const char *path, const config *c, report *r) {
  source s;
  open_source(&s, path, c, r);
  return close_source(&s, r);
}

// Fields beyond the four that are used must agree with them, or an edit to one would be lost.
static bool check_cell(const source *s, const double given[FLOW_FIELDS], int i, int j, report *r) {
  const gas g = gas_of(&(subdomain){.gamma = s->gamma});
  const cell whole =
      s->known == CONSERVED_VARIABLES
          ? cell_from_conserved(g, (conserved){given[0], given[1], given[2], given[3]})
          : cell_from_primitive(g, (primitive){given[DENSITY], given[VELOCITY_X], given[VELOCITY_Y],
                                               given[PRESSURE]});
  for (int n = 0; n < FLOW_FIELDS; n++) {
    const bool is_signed = s->table.fields[n].parity != EVEN;
    if (s->present >> n & 1 && !(isfinite(given[n]) && (is_signed || given[n] > 0)))
      return refuse(
          r, "%s: %s is %g in cell (%d, %d), which is [%d, %d] of the dataset; it must be finite%s",
          s->path, s->table.fields[n].name, isnan(given[n]) ? (double)NAN : given[n], i, j, j, i,
          is_signed ? "" : " and above 0");
  }
  if (!(whole.value[PRESSURE] > 0))
    return refuse(
        r, "%s: the pressure is %g in cell (%d, %d): total_energy must exceed the kinetic energy",
        s->path, whole.value[PRESSURE], i, j);
  for (int n = 0; n < SOUND_SPEED; n++) {
    const double scale =
        n == PRESSURE ? g.gamma_less_one * whole.value[TOTAL_ENERGY] : whole.value[n];
    const double allowed = s->rounding * fabs(scale) + SINGLE_TINY * fmax(1, 1 / given[DENSITY]);
    if (s->present >> n & 1 && !(fabs(given[n] - whole.value[n]) <= allowed))
      return refuse(r,
                    "%s is inconsistent: %s is %.15g in cell (%d, %d), but the other fields give "
                    "%.15g; keep only the primitive or only the conserved datasets",
                    s->path, s->table.fields[n].name, given[n], i, j, whole.value[n]);
  }
  return true;
}

static void import_block(source *s, storage *store, block at, double *values, report *r) {
  const size_t count = cells_in(at);
  for (size_t n = 0; n < FLOW_FIELDS; n++)
    if (s->present >> n & 1)
      transfer_block(s->datasets[n], &store->subdomain, at, H5T_NATIVE_DOUBLE, values + n * count,
                     NULL);
  for (size_t k = 0; k < count && !*s->guard.cause && is_clean(r); k++) {
    double given[FLOW_FIELDS];
    for (size_t n = 0; n < FLOW_FIELDS; n++)
      given[n] = values[n * count + k];
    check_cell(s, given, at.i + (int)k % at.width,
               store->subdomain.first_row + at.j + (int)k / at.width, r);
  }
  for (int v = 0; v < s->table.independent; v++) {
    const int which = s->table.variables[s->known][v];
    store_doubles(store, which, at, values + (size_t)which * count);
  }
}

bool import_fields(const char *path, const config *c, storage *store, report *r) {
  source s;
  open_source(&s, path, c, r);
  double *values = allocate_or_fail(r, STAGE_BYTES, 1);
  for (block at = {0};
       is_clean(r) && !*s.guard.cause &&
       next_block(&store->subdomain, STAGE_BYTES, FLOW_FIELDS * sizeof(double), &at);)
    import_block(&s, store, at, values, r);
  free(values);
  store->backend->derive(&store->device, &store->subdomain, &store->planes, s.known);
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
