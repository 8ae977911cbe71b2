// An HDF5 file of fields, open for reading: which it holds, and on what grid.
#include "field_file.h"

#include "formula/given_state.h"
#include "math/logarithm.h"

#define SINGLE_ROUNDING 2e-6

// Whether the shape is far nearer to the grid's when it is turned.
static bool looks_transposed(hsize_t rows, hsize_t columns, const grid_size *m) {
  const double own = logarithm((double)columns / (double)rows),
               grids = logarithm((double)m->nx / m->ny);
  return 4 * fabs(own + grids) < fabs(own - grids);
}

// Of a dataset that does not have the grid's: its own, unless that is none or looks transposed.
static void take_size(hid_t space, bool is_snapshot, grid_size *m) {
  hsize_t shape[H5S_MAX_RANK] = {0};
  const int rank = H5Sget_simple_extent_dims(space, shape, NULL),
            first = rank == 3 && shape[0] == 1;
  const bool is_line = rank == 1 && (m->nx == 1 || m->ny == 1);
  if (find_row_axis(space, *m) != NO_ROW_AXIS ||
      !(is_line || rank == 2 || (rank == 3 && (first || shape[2] == 1))))
    return;
  const hsize_t ny = is_line ? (m->ny == 1 ? 1 : shape[0]) : shape[first],
                nx = is_line ? (m->ny == 1 ? shape[0] : 1) : shape[first + 1];
  if (nx < 1 || ny < 1 || nx > 100000000 || ny > 100000000)
    return;
  if (is_snapshot ? nx != (hsize_t)m->ny || ny != (hsize_t)m->nx : !looks_transposed(ny, nx, m))
    m->nx = (int)nx, m->ny = (int)ny;
}

static void check_dataset(file_contents *s, int which, hid_t dataset, const grid_size *m,
                          report *r) {
  const hid_t space = H5Dget_space(dataset), type = H5Dget_type(dataset);
  hsize_t shape[H5S_MAX_RANK] = {0};
  const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
  const size_t size = H5Tget_class(type) == H5T_FLOAT ? H5Tget_size(type) : sizeof(double);
  s->rounding = fmax(s->rounding, size >= sizeof(double)  ? 1e-13
                                  : size == sizeof(float) ? SINGLE_ROUNDING
                                                          : 1e-2);
  if (H5Tget_class(type) > H5T_FLOAT) {
    refuse(r, "%s: %s holds neither reals nor integers", s->path, s->table.fields[which].name);
  } else if (is_clean(r) && rank >= 0 && find_row_axis(space, *m) == NO_ROW_AXIS) {
    refuse(r, "%s: %s has shape (", s->path, s->table.fields[which].name);
    for (int n = 0; n < rank; n++)
      elaborate(r, "%s%llu", n > 0 ? ", " : "", (unsigned long long)shape[n]);
    elaborate(r, "), but %s (ny, nx) = (%d, %d)",
              s->present & ((1U << which) - 1) ? "the other datasets have" : "the grid needs",
              m->ny, m->nx);
    if (rank == 2 && looks_transposed(shape[0], shape[1], m))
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
static bool is_of_other_gases(field_file *s, const problem *p) {
  file_contents *in = &s->contents;
  const bool has_own_mixture = has_link(s->file, "energy_per_pressure");
  if (!has_own_mixture)
    read_attribute(s->file, "gamma", H5T_NATIVE_DOUBLE, &in->gamma);
  if (!has_gases(&p->mixture))
    return has_own_mixture || (!isnan(in->gamma) && in->gamma != p->mixture.gamma[0]);
  bool differs = !has_own_mixture;
  for (int n = 0; n < p->gases.count; n++) {
    const gas_settings *g = &p->gases.items[n];
    differs |= has_other_value(s->file, "gamma", g, g->gamma) ||
               has_other_value(s->file, "gas_constant", g, g->gas_constant) ||
               (n > 0 && !(in->present >> scalar_field(n) & 3));
  }
  return differs;
}

// Whatever is per volume is turned into a primitive value, which needs the file's own density.
static void check_partial_file(const field_file *s, const problem *p, report *r) {
  const file_contents *in = &s->contents;
  const char *lacking = !gives(in->present, DENSITY)    ? "density"
                        : !gives(in->present, PRESSURE) ? "pressure"
                                                        : NULL;
  if (!(in->present & ~(1U << SOUND_SPEED)) ||
      (lacking && !p->initial.has_tube && p->initial.regions.compiled.count == 0)) {
    refuse(r, "%s has no dataset %s, and neither initial.shock_tube nor initial.regions gives one",
           in->path, lacking);
    list_names(s->file, r);
  }
  if (gives(in->present, TOTAL_ENERGY) && !gives(in->present, PRESSURE))
    refuse(
        r,
        "%s: total_energy needs density, momentum_x and momentum_y beside it; or give the pressure",
        in->path);
  for (int n = MOMENTUM_X; n < in->table.count && !gives(in->present, DENSITY); n++)
    if (gives(in->present, n) && in->table.fields[n].role == CONSERVED_ROLE)
      refuse(r, "%s: %s needs density beside it", in->path, in->table.fields[n].name);
}

static void choose_variables(field_file *s, const problem *p, bool may_be_partial, report *r) {
  file_contents *in = &s->contents;
  // A snapshot in another precision than its run's has the digits of single precision.
  int64_t run_value_size = 0;
  if (read_attribute(s->file, "run_value_size", H5T_NATIVE_INT64, &run_value_size))
    in->rounding = fmax(in->rounding, SINGLE_ROUNDING);
  const bool is_foreign = is_of_other_gases(s, p);
  if (is_foreign && !has_gases(&p->mixture) && isnan(in->gamma))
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
  in->is_partial = lacking != 0;
  if (lacking && may_be_partial && is_read_well(s, r)) {
    check_partial_file(s, p, r);
  } else if (lacking && is_read_well(s, r)) {
    refuse(r,
           "%s has no dataset %s; it needs density, velocity_x, velocity_y and pressure, or "
           "density, momentum_x, momentum_y and total_energy",
           in->path, in->table.fields[__builtin_ctz(lacking)].name);
    list_names(s->file, r);
  }
}

void open_field_file(field_file *s, const char *snapshot, const problem *p, report *r) {
  const char *path = snapshot ? snapshot : p->initial.file;
  *s = (field_file){{path, field_table_of(p), p->mixture, .gamma = NAN}, size_of_grid(&p->mesh)};
  file_contents *in = &s->contents;
  s->file = begin_reading(path, &s->guard, r);
  for (int n = 0; n < in->table.count && is_clean(r); n++) {
    const short_text name = find_name(s->file, path, in->table.fields[n].name, r);
    s->datasets[n] = *name.text ? open_whole_dataset(s->file, path, name.text, r) : H5I_INVALID_HID;
    if (s->datasets[n] < 0)
      continue;
    if (!snapshot && !in->present) {
      const hid_t space = H5Dget_space(s->datasets[n]);
      take_size(space, H5Aexists(s->file, "format_version") > 0, &s->size);
      H5Sclose(space);
    }
    in->present |= 1U << n;
    check_dataset(in, n, s->datasets[n], &s->size, r);
  }
  choose_variables(s, p, !snapshot, r);
}

bool close_field_file(field_file *s, report *r) {
  for (int n = 0; n < MAX_FIELDS; n++)
    if (s->datasets[n] > 0)
      H5Dclose(s->datasets[n]);
  return end_reading(s->contents.path, s->file, &s->guard, r);
}

void read_field_block(const field_file *s, block at, double *values) {
  for (int n = 0; n < s->contents.table.count; n++)
    if (s->contents.present >> n & 1)
      transfer_block(s->datasets[n], s->size, 0, at, H5T_NATIVE_DOUBLE,
                     values + (size_t)n * cells_in(at), NULL);
}
