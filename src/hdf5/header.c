// What a snapshot says of itself, and whether a run can go on from it.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "field_file.h"
#include "import.h"

enum { MAX_STORED_CONFIG = 256 << 20 };

// Of fixed length as we write it, or of variable length as h5py does.
static char *read_config_text(hid_t file, report *r) {
  const hid_t dataset = H5Dopen2(file, "config", H5P_DEFAULT);
  const hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
  char *text = NULL, *variable = NULL;
  if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1) {
    const bool is_variable = H5Tis_variable_str(type) > 0;
    if (is_variable)
      H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, &variable);
    const size_t size = is_variable ? (variable ? strlen(variable) : 0) : H5Tget_size(type);
    text = size < MAX_STORED_CONFIG ? allocate_or_fail(r, size + 1, 1) : NULL;
    if (text && variable)
      memcpy(text, variable, size + 1);
    else if (text && !is_variable)
      H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text);
    H5free_memory(variable);
  }
  H5Sclose(space);
  H5Tclose(type);
  H5Dclose(dataset);
  return text;
}

// Returns the number of cells between the edges.
static int64_t read_extent(hid_t file, const char *name, double range[2]) {
  const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
  const hid_t pair = H5Screate_simple(1, &(hsize_t){2}, NULL);
  const int64_t cells =
      H5Sget_simple_extent_ndims(space) == 1 ? H5Sget_simple_extent_npoints(space) - 1 : 0;
  if (cells > 0) {
    H5Sselect_elements(space, H5S_SELECT_SET, 2, (hsize_t[]){0, (hsize_t)cells});
    H5Dread(dataset, H5T_NATIVE_DOUBLE, pair, space, H5P_DEFAULT, range);
  }
  H5Sclose(pair);
  H5Sclose(space);
  H5Dclose(dataset);
  return cells;
}

static const char cell_data[] = "VTKHDF/CellData";

static bool names_flow_field(const char *name) {
  for (int n = 0; n < FLOW_FIELDS; n++)
    if (strcmp(field_names[n], name) == 0)
      return true;
  return false;
}

// Those that ParaView is shown, and that are at the root too, which vectors are not.
static char *list_quantities(hid_t file, report *r) {
  H5G_info_t group = {0};
  if (has_link(file, "VTKHDF") && has_link(file, cell_data))
    H5Gget_info_by_name(file, cell_data, &group, H5P_DEFAULT);
  char *names = NULL;
  size_t used = 0;
  for (hsize_t n = 0; n < group.nlinks; n++) {
    const ssize_t length =
        H5Lget_name_by_idx(file, cell_data, H5_INDEX_NAME, H5_ITER_INC, n, NULL, 0, H5P_DEFAULT);
    if (length <= 0)
      break;
    char *grown = realloc(names, used + (size_t)length + 2);
    if (!grown) {
      refuse(r, "cannot allocate memory for the names of datasets");
      break;
    }
    names = grown;
    char *name = memset(names + used, 0, (size_t)length + 2);
    if (H5Lget_name_by_idx(file, cell_data, H5_INDEX_NAME, H5_ITER_INC, n, name, (size_t)length + 1,
                           H5P_DEFAULT) == length &&
        !names_flow_field(name) && has_link(file, name)) {
      name[length] = '/';
      used += (size_t)length + 1;
    }
    names[used] = '\0';
  }
  return names;
}

static size_t stored_value_size(hid_t file, const char *name) {
  const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), type = H5Dget_type(dataset);
  const size_t size = H5Tget_size(type);
  H5Tclose(type);
  H5Dclose(dataset);
  return size;
}

static void read_datasets(hid_t file, snapshot_header *h, report *r) {
  for (int n = 0; n < FLOW_FIELDS; n++)
    h->fields |= (unsigned)has_link(file, field_names[n]) << n;
  if (h->fields) {
    h->value_size = stored_value_size(file, field_names[__builtin_ctz(h->fields)]);
    return;
  }
  char *names = list_quantities(file, r), *rest = names;
  if (names && *names)
    h->value_size = stored_value_size(file, strsep(&rest, "/"));
  free(names);
}

// Returns what is missing or impossible, or NULL.
static const char *read_parts(hid_t file, const char *path, snapshot_header *h, report *r) {
  int64_t version = 0, number = 0;
  if (H5Aexists(file, "format") <= 0 ||
      !read_attribute(file, "format_version", H5T_NATIVE_INT64, &version) || version < 1)
    return "format and format_version";
  if (!read_attribute(file, "time", H5T_NATIVE_DOUBLE, &h->time) || !isfinite(h->time) ||
      h->time < 0)
    return "time";
  if (!read_attribute(file, "step", H5T_NATIVE_INT64, &h->step) || h->step < 0 ||
      h->step > INT64_MAX / 2)
    return "step";
  if (!read_attribute(file, "gamma", H5T_NATIVE_DOUBLE, &h->gamma))
    return "gamma";
  if (!read_attribute(file, "number", H5T_NATIVE_INT64, &number) && strrchr(path, '_'))
    number = strtoll(strrchr(path, '_') + 1, NULL, 10);
  if (number < 0 || number >= MAX_SNAPSHOTS)
    return "number";
  h->number = (int)number;
  int64_t origin = ORIGIN_CONFIG, mostly_fast = 0;
  read_attribute(file, "mostly_fast", H5T_NATIVE_INT64, &mostly_fast);
  h->is_mostly_fast = mostly_fast != 0;
  if (read_attribute(file, "source_speed", H5T_NATIVE_DOUBLE, &h->source_speed) &&
      !(isfinite(h->source_speed) && h->source_speed >= 0))
    return "source_speed";
  read_attribute(file, "origin", H5T_NATIVE_INT64, &origin);
  h->origin = origin == ORIGIN_CONFIG || origin == ORIGIN_EDITED ? (state_origin)origin
                                                                 : ORIGIN_OTHER_CONFIG;
  if (!has_link(file, "x_edges") || !has_link(file, "y_edges"))
    return "x_edges and y_edges";
  h->nx = read_extent(file, "x_edges", h->x);
  h->ny = read_extent(file, "y_edges", h->y);
  read_datasets(file, h, r);
  h->config_text = has_link(file, "config") ? read_config_text(file, r) : NULL;
  return h->config_text ? NULL : "config";
}

bool read_header(const char *path, snapshot_header *h, report *r) {
  *h = (snapshot_header){0};
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  const char *missing = is_clean(r) ? read_parts(file, path, h, r) : NULL;
  if (missing && !*guard.cause)
    refuse(r, "%s is not a flowinit snapshot: it has no valid %s; initial.file reads plain fields",
           path, missing);
  return end_reading(path, file, &guard, r);
}

bool note_scalar_fields(const char *path, snapshot_header *h, const problem *p, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  for (int n = FLOW_FIELDS; n < count_of_fields(p) && is_clean(r); n++)
    h->fields |= (unsigned)has_link(file, name_of_field(p, n)) << n;
  return end_reading(path, file, &guard, r);
}

bool read_quantity_names(const char *path, char **names, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  *names = is_clean(r) ? list_quantities(file, r) : NULL;
  return end_reading(path, file, &guard, r);
}

char *load_stored_config(const char *path) {
  snapshot_header h;
  read_header(path, &h, &(report){0}); // any other file has none
  return h.config_text;
}

static bool same_range(const double a[2], const double b[2]) {
  return fabs(a[0] - b[0]) + fabs(a[1] - b[1]) <= 1e-12 * (b[1] - b[0]);
}

bool has_same_domain(const snapshot_header *h, const problem *p) {
  return same_range(h->x, p->grid.x) && same_range(h->y, p->grid.y);
}

static bool check_same_edges(const char *path, const problem *p, report *r) {
  hdf5_guard guard;
  field_file stored = {.size = size_of_grid(&p->mesh), .file = begin_reading(path, &guard, r)};
  if (is_clean(r) && has_other_cells(&stored, &p->mesh, r))
    refuse(r,
           "%s has as many cells as the config, but of other sizes; initial.file starts a new run "
           "from its fields",
           path);
  return end_reading(path, stored.file, &guard, r);
}

bool check_same_grid(const char *path, const snapshot_header *h, const problem *p, report *r) {
  if (h->nx == p->mesh.nx && h->ny == p->mesh.ny && has_same_domain(h, p))
    return check_same_edges(path, p, r);
  return refuse(r,
                "%s is of another grid: %lldx%lld cells on [%g, %g] x [%g, %g], but the config has "
                "%dx%d on [%g, %g] x [%g, %g]; initial.file starts a new run from its fields",
                path, (long long)h->nx, (long long)h->ny, h->x[0], h->x[1], h->y[0], h->y[1],
                p->mesh.nx, p->mesh.ny, p->grid.x[0], p->grid.x[1], p->grid.y[0], p->grid.y[1]);
}

bool check_restart(const char *path, snapshot_header *h, const problem *p, report *r) {
  if (!check_same_grid(path, h, p, r) || !note_scalar_fields(path, h, p, r))
    return false;
  const field_table table = field_table_of(p);
  for (int n = 0; n < table.count; n++)
    if (table.fields[n].role == CONSERVED_ROLE && !(h->fields >> n & 1))
      return refuse(r,
                    "%s has no %s: a restart needs the conserved fields density, momentum_x, "
                    "momentum_y and total_energy in output.fields",
                    path, table.fields[n].name);
  if (h->gamma != p->mixture.gamma[0])
    return refuse(r,
                  "%s has gamma %.17g, but the config has %.17g; initial.file starts a new run "
                  "from its fields",
                  path, h->gamma, p->mixture.gamma[0]);
  if (h->time > p->solver.end_time && p->solver.end_time > 0 && !p->solver.is_steady)
    return refuse(r, "%s is at time %.9g, past solver.end_time = %.9g", path, h->time,
                  p->solver.end_time);
  field_file file; // opening it checks the datasets' names, types and shapes
  open_field_file(&file, path, p, r);
  return close_field_file(&file, r);
}
