// A snapshot's pieces of split cells.
#include <stdlib.h>
#include <string.h>

#include "field_file.h"
#include "gas/mixture.h"
#include "grid/grid.h"
#include "import.h"
#include "state/pieces/split_pieces.h"

enum { PLACE_COLUMNS = 3 };

// Those that a group holds.
typedef struct {
  size_t count;
  int *stored;
  int64_t (*cells)[2];             // counted from the domain's first
  double (*places)[PLACE_COLUMNS]; // the share of the cell, and the centroid
  double *values;                  // room for one field, or for the places
} piece_list;

static bool list_pieces_of(piece_list *list, const cut_grid *g, bool of_margins, report *r) {
  const mesh *m = &g->problem->mesh;
  const size_t most = (size_t)g->split_count;
  *list = (piece_list){0, allocate_or_fail(r, most, sizeof *list->stored),
                       allocate_or_fail(r, most, sizeof *list->cells),
                       allocate_or_fail(r, most, sizeof *list->places),
                       allocate_or_fail(r, most, sizeof *list->places)};
  for (const cut_piece *p = g->pieces; p < g->pieces + g->count && is_clean(r); p++) {
    if (p->stored == UNSET || p->is_in_margin != of_margins)
      continue;
    const vector centre = centre_of_cell(g, p->i, p->j), size = size_of_cell(g, p->i, p->j);
    memcpy(list->cells[list->count],
           (int64_t[]){p->j - margin_of(m, BOTTOM), p->i - margin_of(m, LEFT)},
           sizeof *list->cells);
    memcpy(list->places[list->count],
           (double[]){p->volume, centre.x + p->centroid[0] * size.x,
                      centre.y + p->centroid[1] * size.y},
           sizeof *list->places);
    list->stored[list->count++] = p->stored;
  }
  return is_clean(r);
}

static void free_list(piece_list *list) {
  free(list->stored);
  free(list->cells);
  free(list->places);
  free(list->values);
}

static const char *name_of_conserved(const field_table *table, int v) {
  return table->fields[table->variables[CONSERVED_VARIABLES][v]].name;
}

void put_doubles_as(hid_t owner, const char *name, hid_t type, int rank, const hsize_t *shape,
                    const double *values) {
  const hid_t dataset = make_dataset(owner, name, type, rank, shape, timeless(H5P_DATASET_CREATE));
  H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  H5Dclose(dataset);
}

void put_pieces(hid_t owner, const cut_grid *g, bool of_margins, const field_table *table,
                hid_t type, const double *values, report *r) {
  piece_list list;
  if (list_pieces_of(&list, g, of_margins, r) && list.count > 0) {
    const hsize_t count = list.count;
    const hid_t group = make_group(owner, PIECES_GROUP);
    put_dataset(group, "cell", H5T_NATIVE_INT64, 2, (hsize_t[]){count, 2}, list.cells);
    put_dataset(group, "share_x_y", H5T_NATIVE_DOUBLE, 2, (hsize_t[]){count, PLACE_COLUMNS},
                list.places);
    for (int v = 0; v < table->independent; v++) {
      for (size_t n = 0; n < list.count; n++)
        list.values[n] = values[(size_t)v * (size_t)g->split_count + (size_t)list.stored[n]];
      put_doubles_as(group, name_of_conserved(table, v), type, 1, &count, list.values);
    }
    H5Gclose(group);
  }
  free_list(&list);
}

bool read_array(hid_t owner, const char *name, size_t count, double *values) {
  if (!has_link(owner, name))
    return false;
  const hid_t dataset = H5Dopen2(owner, name, H5P_DEFAULT), space = H5Dget_space(dataset);
  const bool fits = H5Sget_simple_extent_npoints(space) == (hssize_t)count;
  if (fits)
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  H5Sclose(space);
  H5Dclose(dataset);
  return fits;
}

static bool has_same_places(hid_t group, const mesh *m, const piece_list *list) {
  bool is_same = read_array(group, "share_x_y", list->count * PLACE_COLUMNS, list->values);
  for (size_t n = 0; n < list->count && is_same; n++)
    is_same = fabs(list->values[n * PLACE_COLUMNS + 1] - list->places[n][1]) < 1e-3 * m->dx &&
              fabs(list->values[n * PLACE_COLUMNS + 2] - list->places[n][2]) < 1e-3 * m->dy;
  return is_same;
}

// A tracer that the file lacks is left as it is.
bool read_pieces(hid_t owner, const cut_grid *g, bool of_margins, const field_table *table,
                 double *values, report *r) {
  piece_list list;
  if (g->split_count == 0)
    return true;
  bool has_all =
      list_pieces_of(&list, g, of_margins, r) && (list.count == 0 || has_link(owner, PIECES_GROUP));
  if (has_all && list.count > 0) {
    const hid_t group = H5Gopen2(owner, PIECES_GROUP, H5P_DEFAULT);
    has_all = has_same_places(group, &g->problem->mesh, &list);
    for (int v = 0; v < table->independent && has_all; v++) {
      const bool is_read = read_array(group, name_of_conserved(table, v), list.count, list.values);
      for (size_t n = 0; n < list.count && is_read; n++)
        values[(size_t)v * (size_t)g->split_count + (size_t)list.stored[n]] = list.values[n];
      has_all = is_read || v >= STATE_SIZE + first_tracer_of(&g->problem->mixture);
    }
    H5Gclose(group);
  }
  free_list(&list);
  return has_all;
}

// They follow any of their cells' values that differ from their mean by more than the file's
// rounding.
void import_pieces(const field_file *s, const body_geometry *geometry, storage *store, report *r) {
  const field_table *table = &s->contents.table;
  const size_t count = (size_t)geometry->grid.split_count;
  double *values =
      count > 0 ? allocate_or_fail(r, count * (size_t)table->independent, sizeof *values) : NULL;
  const bool has_all = values && is_read_well(s, r) && H5Aexists(s->file, "format_version") > 0 &&
                       read_pieces(s->file, &geometry->grid, false, table, values, r);
  send_pieces(store, geometry, has_all ? values : NULL, r);
  follow_split_cells(store, s->contents.rounding, false);
  free(values);
}

// Row by row, so that a large snapshot takes little memory.
static void sum_over_gas(hid_t file, const problem *p, int which, double *row, double *total) {
  const mesh *m = &p->mesh;
  const hid_t solid = H5Dopen2(file, "solid", H5P_DEFAULT),
              dataset = H5Dopen2(file, field_names[which], H5P_DEFAULT);
  *total = 0;
  for (int j = 0; j < m->ny; j++) {
    transfer_block(solid, size_of_grid(m), 0, (block){0, j, m->nx, 1}, H5T_NATIVE_DOUBLE, row,
                   NULL);
    transfer_block(dataset, size_of_grid(m), 0, (block){0, j, m->nx, 1}, H5T_NATIVE_DOUBLE,
                   row + m->nx, NULL);
    double sum = 0;
    for (int i = 0; i < m->nx; i++)
      sum += row[i] < 1 ? (1 - row[i]) * row[m->nx + i] : 0;
    *total +=
        sum * m->dx * m->dy * (p->grid.geometry == AXISYMMETRIC ? 2 * M_PI * cell_y(m, j, 0) : 1);
  }
  H5Dclose(dataset);
  H5Dclose(solid);
}

bool read_earlier_totals(const char *path, const problem *p, double totals[STATE_SIZE], report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  int64_t version = FORMAT_VERSION;
  const bool is_earlier = is_clean(r) && has_link(file, "solid") &&
                          read_attribute(file, "format_version", H5T_NATIVE_INT64, &version) &&
                          version < FIRST_WITH_PIECES;
  double *row = is_earlier ? allocate_or_fail(r, 2 * (size_t)p->mesh.nx, sizeof *row) : NULL;
  for (int v = 0; v < STATE_SIZE && row; v++)
    sum_over_gas(file, p, v, row, &totals[v]);
  free(row);
  return end_reading(path, file, &guard, r) && is_earlier;
}
