// A snapshot's pieces of split cells.
#include <stdlib.h>
#include <string.h>

#include "field_file.h"
#include "gas/mixture.h"
#include "grid/grid.h"
#include "import.h"
#include "state/pieces/split_pieces.h"

enum { PLACE_COLUMNS = 3 };

// The cell, and the share of it and the centroid, of each in turn.
static void describe_pieces(const cut_grid *g, int64_t (*cells)[2],
                            double (*places)[PLACE_COLUMNS]) {
  const mesh *m = &g->problem->mesh;
  for (const cut_piece *p = g->pieces; p < g->pieces + g->count; p++) {
    if (p->stored == UNSET)
      continue;
    memcpy(cells[p->stored], (int64_t[]){p->j, p->i}, sizeof *cells);
    memcpy(places[p->stored],
           (double[]){p->volume, cell_x(m, p->i, p->centroid[0]), cell_y(m, p->j, p->centroid[1])},
           sizeof *places);
  }
}

void put_pieces(hid_t file, const cut_grid *g, const field_table *table, hid_t type,
                const double *values, report *r) {
  const hsize_t count = (hsize_t)g->split_count;
  int64_t(*cells)[2] = allocate_or_fail(r, count, sizeof *cells);
  double(*places)[PLACE_COLUMNS] = allocate_or_fail(r, count, sizeof *places);
  if (cells && places) {
    const hid_t group = make_group(file, PIECES_GROUP);
    describe_pieces(g, cells, places);
    put_dataset(group, "cell", H5T_NATIVE_INT64, 2, (hsize_t[]){count, 2}, cells);
    put_dataset(group, "share_x_y", H5T_NATIVE_DOUBLE, 2, (hsize_t[]){count, PLACE_COLUMNS},
                places);
    for (int v = 0; v < table->independent; v++) {
      const hid_t dataset =
          make_dataset(group, table->fields[table->variables[CONSERVED_VARIABLES][v]].name, type, 1,
                       &count, timeless(H5P_DATASET_CREATE));
      H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
               values + (hsize_t)v * count);
      H5Dclose(dataset);
    }
    H5Gclose(group);
  }
  free(cells);
  free(places);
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

// Whether the file's pieces are this grid's.
static bool has_same_pieces(hid_t group, const cut_grid *g, report *r) {
  const size_t count = (size_t)g->split_count;
  const mesh *m = &g->problem->mesh;
  int64_t(*cells)[2] = allocate_or_fail(r, count, sizeof *cells);
  double(*places)[PLACE_COLUMNS] = allocate_or_fail(r, 2 * count, sizeof *places);
  bool is_same =
      cells && places && read_array(group, "share_x_y", count * PLACE_COLUMNS, places[count]);
  if (is_same)
    describe_pieces(g, cells, places);
  for (size_t n = 0; n < count && is_same; n++)
    is_same = fabs(places[count + n][1] - places[n][1]) < 1e-3 * m->dx &&
              fabs(places[count + n][2] - places[n][2]) < 1e-3 * m->dy;
  free(cells);
  free(places);
  return is_same;
}

void import_pieces(const field_file *s, const body_geometry *geometry, storage *store, report *r) {
  const field_table *table = &s->contents.table;
  const size_t count = (size_t)geometry->grid.split_count;
  double *values =
      count > 0 ? allocate_or_fail(r, count * (size_t)table->independent, sizeof *values) : NULL;
  bool has_all = values && is_read_well(s, r) && H5Aexists(s->file, "format_version") > 0 &&
                 has_link(s->file, PIECES_GROUP);
  if (has_all) {
    const hid_t group = H5Gopen2(s->file, PIECES_GROUP, H5P_DEFAULT);
    has_all = has_same_pieces(group, &geometry->grid, r);
    for (int v = 0; v < table->independent && has_all; v++)
      has_all = read_array(group, table->fields[table->variables[CONSERVED_VARIABLES][v]].name,
                           count, values + (size_t)v * count) ||
                v >= STATE_SIZE + first_tracer_of(&s->contents.mixture);
    H5Gclose(group);
  }
  store_pieces(store, geometry, has_all ? values : NULL, s->contents.rounding, r);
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
