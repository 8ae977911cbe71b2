#include "snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "field_file.h"
#include "grid/grid.h"
#include "problem/axes.h"

static int by_field_then_name(const void *first, const void *second) {
  const quantity *a = first, *b = second;
  if (!is_flow_field(a) && !is_flow_field(b))
    return strcmp(a->name, b->name);
  return (unsigned)a->field < (unsigned)b->field ? -1 : 1;
}

bool choose_datasets(snapshot *s, report *r) {
  const quantity_list *chosen = &s->output->fields;
  const size_t most = (size_t)chosen->count + (size_t)s->table->count;
  s->datasets = allocate_or_fail(r, most, sizeof *s->datasets);
  s->offsets = allocate_or_fail(r, most, sizeof *s->offsets);
  if (!is_clean(r))
    return false;
  s->value_size = s->is_for_restart ? value_size_of(s->problem) : output_value_size(s->output);
  s->fields = s->is_for_restart ? mask_of(s->table, CONSERVED_VARIABLES) : 0;
  for (int n = 0; n < chosen->count; n++)
    if (chosen->items[n].field < 0)
      s->datasets[s->count++] = chosen->items[n];
    else
      s->fields |= 1U << chosen->items[n].field;
  for (int n = 0; n < s->table->count; n++)
    if (s->fields >> n & 1)
      s->datasets[s->count++] = (quantity){.name = s->table->fields[n].name, .field = n};
  qsort(s->datasets, (size_t)s->count, sizeof *s->datasets, by_field_then_name);
  const bool fixes_state = !(mask_of(s->table, CONSERVED_VARIABLES) & ~s->fields) ||
                           !(mask_of(s->table, PRIMITIVE_VARIABLES) & ~s->fields);
  if (s->grid->split_count > 0 && fixes_state)
    s->pieces = allocate_or_fail(r, (size_t)s->grid->split_count * (size_t)s->table->independent,
                                 sizeof *s->pieces);
  if (!(mask_of(s->table, CONSERVED_VARIABLES) & ~s->fields))
    allocate_margins(&s->margins, s->problem, s->stepped_margins, r);
  return is_clean(r);
}

void free_datasets(snapshot *s) {
  free(s->datasets);
  free(s->offsets);
  free(s->pieces);
  free_margins(&s->margins);
}

block chunk_shape(const mesh *m) {
  const int width = m->nx < CHUNK_CELLS ? m->nx : CHUNK_CELLS, height = CHUNK_CELLS / width;
  return (block){.width = width, .height = height < m->ny ? height : m->ny};
}

int list_cell_arrays(const field_table *table, unsigned written, cell_array arrays[MAX_FIELDS]) {
  int count = 0;
  for (int n = 0; n < FLOW_FIELDS; n++) {
    const field_facts *facts = &table->fields[n];
    const bool is_vector = facts->parity == ODD_IN_X && (written >> n & 3) == 3;
    if (written >> n & 1)
      arrays[count++] = (cell_array){is_vector ? facts->vector : facts->name, is_vector, n};
    n += is_vector;
  }
  return count;
}

static hid_t value_type(const snapshot *s) {
  return s->value_size == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

// A `count` of 0 makes a scalar.
static void put_attribute(hid_t owner, const char *name, hid_t type, hsize_t count,
                          const void *data) {
  const hid_t space = H5Screate_simple(count > 0, &count, NULL);
  const hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(attribute, type, data);
  H5Aclose(attribute);
  H5Sclose(space);
}

static hid_t text_type(size_t size, H5T_cset_t encoding) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, size);
  H5Tset_cset(type, encoding);
  H5Tset_strpad(type, size == H5T_VARIABLE ? H5T_STR_NULLTERM : H5T_STR_NULLPAD);
  return type;
}

static void put_gases(hid_t file, const problem *p) {
  put_attribute(file, "gamma", H5T_NATIVE_DOUBLE, 0, p->mixture.gamma);
  for (int n = 0; n < p->gases.count; n++) {
    const gas_settings *g = &p->gases.items[n];
    put_attribute(file, attribute_of_gas("gamma", g).text, H5T_NATIVE_DOUBLE, 0, &g->gamma);
    put_attribute(file, attribute_of_gas("gas_constant", g).text, H5T_NATIVE_DOUBLE, 0,
                  &g->gas_constant);
  }
}

static void put_description(hid_t file, const snapshot *s) {
  hid_t type = text_type(H5T_VARIABLE, H5T_CSET_UTF8);
  put_attribute(file, "format", type, 0, &(const char *){"flowinit"});
  H5Tclose(type);
  put_attribute(file, "format_version", H5T_NATIVE_INT64, 0, &(int64_t){FORMAT_VERSION});
  put_attribute(file, "time", H5T_NATIVE_DOUBLE, 0, &s->time);
  put_attribute(file, "step", H5T_NATIVE_INT64, 0, &s->step);
  put_attribute(file, "number", H5T_NATIVE_INT64, 0, &(int64_t){s->number});
  if (s->is_mostly_fast)
    put_attribute(file, "mostly_fast", H5T_NATIVE_INT64, 0, &(int64_t){1});
  if (s->source_speed > 0)
    put_attribute(file, "source_speed", H5T_NATIVE_DOUBLE, 0, &s->source_speed);
  if (s->origin != ORIGIN_CONFIG)
    put_attribute(file, "origin", H5T_NATIVE_INT64, 0, &(int64_t){s->origin});
  if (s->value_size != value_size_of(s->problem))
    put_attribute(file, "run_value_size", H5T_NATIVE_INT64, 0,
                  &(int64_t){(int64_t)value_size_of(s->problem)});
  put_gases(file, s->problem);
  type = text_type(strlen(s->config_text), H5T_CSET_UTF8);
  put_dataset(file, "config", type, 0, NULL, s->config_text);
  H5Tclose(type);
}

static void put_cell_edges(hid_t file, const char *name, const problem *p, int axis, report *r) {
  const int cells = count_along(&p->mesh, axis);
  double *edges = allocate_or_fail(r, (size_t)cells + 1, sizeof *edges);
  if (!edges)
    return;
  for (int n = 0; n <= cells; n++)
    edges[n] = edge_of_domain(p, axis, n);
  put_dataset(file, name, H5T_NATIVE_DOUBLE, 1, &(hsize_t){(hsize_t)cells + 1}, edges);
  free(edges);
}

static void make_scalar(hid_t file, snapshot *s, int which) {
  const hsize_t shape[] = {(hsize_t)s->problem->mesh.ny, (hsize_t)s->problem->mesh.nx};
  const hid_t properties = timeless(H5P_DATASET_CREATE);
  if (s->output->compression > 0) {
    const block chunk = chunk_shape(&s->problem->mesh);
    H5Pset_chunk(properties, 2, (hsize_t[]){(hsize_t)chunk.height, (hsize_t)chunk.width});
    H5Pset_shuffle(properties);
    H5Pset_deflate(properties, (unsigned)s->output->compression);
  } else {
    H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
  }
  const hid_t dataset =
      make_dataset(file, s->datasets[which].name, value_type(s), 2, shape, properties);
  if (s->output->compression == 0)
    s->offsets[which] = H5Dget_offset(dataset);
  H5Dclose(dataset);
}

// Of one step, and a view of the datasets at the root: one for a scalar, or two for a vector.
static void make_cell_array(hid_t cells, hid_t offsets, const snapshot *s, const char *name,
                            const char *const sources[2]) {
  const mesh *m = &s->problem->mesh;
  const hsize_t shape[] = {1, (hsize_t)m->ny, (hsize_t)m->nx, 3};
  const int rank = sources[1] ? 4 : 3;
  const hid_t properties = timeless(H5P_DATASET_CREATE);
  const hid_t whole = H5Screate_simple(rank, shape, NULL),
              component = H5Screate_simple(2, shape + 1, NULL);
  H5Pset_fill_value(properties, H5T_NATIVE_DOUBLE, &(double){0});
  for (int n = 0; n < 2 && sources[n]; n++) {
    H5Sselect_hyperslab(whole, H5S_SELECT_SET, (hsize_t[]){0, 0, 0, (hsize_t)n}, NULL,
                        (hsize_t[]){1, 1, 1, 1}, (hsize_t[]){1, shape[1], shape[2], 1});
    H5Pset_virtual(properties, whole, ".", sources[n], component);
  }
  H5Dclose(make_dataset(cells, name, value_type(s), rank, shape, properties));
  H5Sclose(component);
  H5Sclose(whole);
  put_dataset(offsets, name, H5T_NATIVE_INT64, 1, &(hsize_t){2}, (int64_t[]){0, 0});
}

static void put_vtk_type(hid_t vtk, const char *name, int64_t minor_version) {
  const hid_t type = text_type(strlen(name), H5T_CSET_ASCII);
  put_attribute(vtk, "Version", H5T_NATIVE_INT64, 2, (int64_t[]){2, minor_version});
  put_attribute(vtk, "Type", type, 0, name);
  H5Tclose(type);
}

static void describe_image(hid_t vtk, const problem *p) {
  const mesh *m = &p->mesh;
  put_vtk_type(vtk, "ImageData", 0);
  put_attribute(vtk, "WholeExtent", H5T_NATIVE_INT64, 6, (int64_t[]){0, m->nx, 0, m->ny, 0, 0});
  put_attribute(vtk, "Origin", H5T_NATIVE_DOUBLE, 3, (double[]){p->grid.x[0], p->grid.y[0], 0});
  put_attribute(vtk, "Spacing", H5T_NATIVE_DOUBLE, 3, (double[]){m->dx, m->dy, 1});
  put_attribute(vtk, "Direction", H5T_NATIVE_DOUBLE, 9, (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1});
}

static void describe_rectilinear_grid(hid_t file, hid_t vtk, hid_t steps, const mesh *m) {
  static const char *const offsets[] = {"XCoordinatesOffsets", "YCoordinatesOffsets",
                                        "ZCoordinatesOffsets"};
  put_vtk_type(vtk, "RectilinearGrid", 7);
  put_attribute(vtk, "Dimensions", H5T_NATIVE_INT64, 3, (int64_t[]){m->nx + 1, m->ny + 1, 1});
  H5Lcreate_hard(file, "x_edges", vtk, "XCoordinates", H5P_DEFAULT, H5P_DEFAULT);
  H5Lcreate_hard(file, "y_edges", vtk, "YCoordinates", H5P_DEFAULT, H5P_DEFAULT);
  put_dataset(vtk, "ZCoordinates", H5T_NATIVE_DOUBLE, 1, &(hsize_t){1}, &(double){0});
  for (int n = 0; n < LENGTH_OF(offsets); n++)
    put_dataset(steps, offsets[n], H5T_NATIVE_INT64, 1, &(hsize_t){2}, (int64_t[]){0, 0});
}

// VTK ignores the time of a file with one step, and ParaView then numbers a series 0, 1, 2. So the
// one step is listed twice, at the same time and offset, and ParaView's clock merges the two.
static void make_vtk_view(hid_t file, const snapshot *s) {
  const hid_t vtk = make_group(file, "VTKHDF"), cells = make_group(vtk, "CellData"),
              steps = make_group(vtk, "Steps"), offsets = make_group(steps, "CellDataOffsets");
  if (is_stretched(&s->problem->mesh))
    describe_rectilinear_grid(file, vtk, steps, &s->problem->mesh);
  else
    describe_image(vtk, s->problem);
  put_attribute(steps, "NSteps", H5T_NATIVE_INT64, 0, &(int64_t){2});
  put_dataset(steps, "Values", H5T_NATIVE_DOUBLE, 1, &(hsize_t){2}, (double[]){s->time, s->time});
  cell_array arrays[MAX_FIELDS];
  for (int n = 0, count = list_cell_arrays(s->table, s->fields, arrays); n < count; n++) {
    const field_facts *x = &s->table->fields[arrays[n].field];
    make_cell_array(cells, offsets, s, arrays[n].name,
                    (const char *[]){x->name, arrays[n].is_vector ? x[1].name : NULL});
  }
  for (const quantity *q = s->datasets; q < s->datasets + s->count; q++)
    if (!is_flow_field(q))
      make_cell_array(cells, offsets, s, q->name, (const char *[]){q->name, NULL});
  H5Gclose(offsets);
  H5Gclose(steps);
  H5Gclose(cells);
  H5Gclose(vtk);
}

// The initial state of the sides that hold it.
static void put_initial_edges(hid_t file, const initial_edges *edges) {
  hid_t group = H5I_INVALID_HID;
  for (int s = 0; s < EDGE_COUNT; s++) {
    if (!edges->host[s])
      continue;
    group = group < 0 ? make_group(file, EDGES_GROUP) : group;
    const hsize_t shape[] = {(hsize_t)edges->fields, edges->length[s]};
    put_dataset(group, name_of_edge(s), H5T_NATIVE_DOUBLE, 2, shape, edges->host[s]);
  }
  if (group >= 0)
    H5Gclose(group);
}

bool lay_out_snapshot(snapshot *s, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_writing(&s->name, HDF5_CREATE, &guard);
  put_description(file, s);
  put_cell_edges(file, "x_edges", s->problem, 0, r);
  put_cell_edges(file, "y_edges", s->problem, 1, r);
  for (int n = 0; n < s->count; n++)
    make_scalar(file, s, n);
  make_vtk_view(file, s);
  put_initial_edges(file, s->edges);
  if (s->pieces)
    put_pieces(file, s->grid, false, s->table, value_type(s), s->pieces, r);
  if (s->margins.axes) {
    const hid_t group = make_group(file, MARGINS_GROUP);
    put_margins(group, &s->margins, value_type(s));
    if (s->pieces)
      put_pieces(group, s->grid, true, s->table, value_type(s), s->pieces, r);
    H5Gclose(group);
  }
  return end_writing(&s->name, file, &guard, r);
}
