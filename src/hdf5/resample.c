// Fields from a file with other cells. Each cell takes the mean of the conserved
// fields over the file's cells that it overlaps, so totals are kept and no new extreme appears.
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "field_file.h"
#include "gas/mixture.h"
#include "grid/geometry.h"

enum { MOST_SUMS = STATE_SIZE + MAX_SCALARS + 1 };

// A snapshot's solid cells count only where there are no others.
static const double LEAST_WEIGHT = 1e-30;

// The conserved fields times a weight, and then that weight.
typedef struct {
  double of[MOST_SUMS];
} weighted_cell;

// Each runs from 0 to the product of the two counts, so that those of even cells are whole numbers.
typedef struct {
  double *old, *new;
} axis_edges;

typedef struct {
  const field_file *file;
  storage *store;
  axis_edges axes[2];
  int count;             // of conserved fields
  hid_t solid;           // or below 0
  block held;            // of the file
  double *values, *row;  // those cells' fields and then their solid shares; one field of a new row
  weighted_cell *across; // one of the file's rows, on the new columns
  weighted_cell *sums;   // the new row so far
} resampler;

// Edges that are even but for rounding count as even. Returns whether the file has any.
static bool find_edges(const field_file *file, const mesh *m, int axis, axis_edges *a, report *r) {
  const int old_count = axis ? file->size.ny : file->size.nx, count = count_along(m, axis);
  const double length = (double)old_count * count, first = offset_along(m, axis, 0, -0.5);
  *a = (axis_edges){allocate_or_fail(r, (size_t)old_count + 1, sizeof(double)),
                    allocate_or_fail(r, (size_t)count + 1, sizeof(double))};
  if (!a->old || !a->new)
    return false;
  for (int n = 0; n <= count; n++)
    a->new[n] = m->axes[axis].is_stretched &&n < count
                    ? length *(offset_along(m, axis, n, -0.5) - first) / (-2 * first)
                    : (double)n *old_count;
  bool has_edges =
           read_array(file->file, axis ? "y_edges" : "x_edges", (size_t)old_count + 1, a->old),
       is_even = true;
  const double low = a->old[0], high = a->old[old_count],
               rounding = 1e-9 * count +
                          8 * DBL_EPSILON * length * fmax(fabs(low), fabs(high)) / (high - low);
  for (int n = 0; n <= old_count && has_edges; n++) {
    a->old[n] = length * (a->old[n] - low) / (high - low);
    has_edges = n == 0 || a->old[n] > a->old[n - 1];
    is_even &= fabs(a->old[n] - (double)n * count) <= rounding;
  }
  for (int n = 0; n <= old_count && (is_even || !has_edges); n++)
    a->old[n] = (double)n * count;
  a->old[old_count] = length;
  return has_edges;
}

static void free_edges(axis_edges *a) {
  free(a->old);
  free(a->new);
}

bool has_other_cells(const field_file *file, const mesh *m, report *r) {
  bool differs = file->size.nx != m->nx || file->size.ny != m->ny;
  for (int axis = 0;
       axis < 2 && !differs && is_clean(r) && has_link(file->file, axis ? "y_edges" : "x_edges");
       axis++) {
    axis_edges a;
    const bool has_edges = find_edges(file, m, axis, &a, r);
    for (int n = 1; n < count_along(m, axis) && has_edges; n++)
      differs |= fabs(a.old[n] - a.new[n]) > 1e-3 * (a.new[n] - a.new[n - 1]);
    free_edges(&a);
  }
  return differs;
}

// A partial file's kinetic energy is not the flow's, so there the pressure is averaged by itself.
static weighted_cell conserved_cell(const resampler *s, int i, int j, report *r) {
  const file_contents *in = &s->file->contents;
  const gas_mixture *m = &in->mixture;
  const double *first = s->values + (size_t)(j - s->held.j) * (size_t)s->held.width + i;
  double v[MAX_FIELDS] = {0}, fractions[MAX_GASES] = {1};
  for (int n = 0; n < in->table.count; n++)
    v[n] = first[(size_t)n * cells_in(s->held)];
  complete_cell(in, v, i, j, r);
  if (in->known == PRIMITIVE_VARIABLES) {
    for (int k = 0; k < scalar_count(m); k++)
      v[scalar_field(k)] = v[DENSITY] * v[scalar_field(k) + 1];
    for (int k = 0; k < first_tracer_of(m); k++)
      fractions[k] = v[scalar_field(k) + 1];
    const double energy_per_pressure = mixed_energy_per_pressure(m, fractions);
    v[ENERGY_PER_PRESSURE] = has_gases(m) ? energy_per_pressure : v[ENERGY_PER_PRESSURE];
    v[MOMENTUM_X] = v[DENSITY] * v[VELOCITY_X];
    v[MOMENTUM_Y] = v[DENSITY] * v[VELOCITY_Y];
    v[TOTAL_ENERGY] =
        energy_per_pressure * v[PRESSURE] +
        (in->is_partial ? 0
                        : 0.5 * (v[MOMENTUM_X] * v[VELOCITY_X] + v[MOMENTUM_Y] * v[VELOCITY_Y]));
  }
  const double weight =
      s->solid < 0 ? 1 : fmax(1 - first[(size_t)in->table.count * cells_in(s->held)], LEAST_WEIGHT);
  weighted_cell one = {{0}};
  for (int n = 0; n < s->count; n++)
    one.of[n] = weight * v[in->table.variables[CONSERVED_VARIABLES][n]];
  one.of[s->count] = weight;
  return one;
}

static void add_share(const resampler *s, weighted_cell *sum, double share,
                      const weighted_cell *one) {
  for (int n = 0; n <= s->count; n++)
    sum->of[n] += share * one->of[n];
}

// The share of new cell n that an old one covers.
static double overlap_of(const axis_edges *a, int old, int n) {
  return (fmin(a->old[old + 1], a->new[n + 1]) - fmax(a->old[old], a->new[n])) /
         (a->new[n + 1] - a->new[n]);
}

static void resample_along_x(resampler *s, int j, report *r) {
  const grid_size *old = &s->file->size;
  const int nx = s->store->context.patch.grid.nx;
  if (j >= s->held.j + s->held.height) {
    s->held = (block){0, j, old->nx, least_int(s->held.height, old->ny - j)};
    read_field_block(s->file, s->held, s->values);
    if (s->solid >= 0)
      transfer_block(s->solid, s->file->size, 0, s->held, H5T_NATIVE_DOUBLE,
                     s->values + (size_t)s->file->contents.table.count * cells_in(s->held), NULL);
  }
  memset(s->across, 0, (size_t)nx * sizeof *s->across);
  for (int i = 0, first = 0; i < old->nx && is_read_well(s->file, r); i++) {
    const weighted_cell one = conserved_cell(s, i, j, r);
    const axis_edges *x = &s->axes[0];
    while (x->new[first + 1] <= x->old[i])
      first++;
    for (int column = first; column < nx && x->new[column] < x->old[i + 1]; column++)
      add_share(s, &s->across[column], overlap_of(x, i, column), &one);
  }
}

static void store_row(resampler *s, int j) {
  const file_contents *in = &s->file->contents;
  const int nx = s->store->context.patch.grid.nx, piece = STAGING_BYTES / sizeof(double);
  for (int i = 0; i < nx && in->is_partial; i++) {
    double *u = s->sums[i].of;
    u[TOTAL_ENERGY] +=
        0.5 * (u[MOMENTUM_X] * u[MOMENTUM_X] + u[MOMENTUM_Y] * u[MOMENTUM_Y]) / u[DENSITY];
  }
  for (int n = 0; n < s->count; n++) {
    for (int i = 0; i < nx; i++)
      s->row[i] = s->sums[i].of[n] / s->sums[i].of[s->count];
    for (int i = 0; i < nx; i += piece)
      store_doubles(s->store, in->table.variables[CONSERVED_VARIABLES][n],
                    (block){i, j, least_int(piece, nx - i), 1}, s->row + i);
  }
}

static void resample_rows(resampler *s, report *r) {
  const patch *local = &s->store->context.patch;
  const context host = on_host(s->store);
  const int old_ny = s->file->size.ny;
  const axis_edges *y = &s->axes[1];
  for (int j = 0, latest = -1; j < local->rows && is_read_well(s->file, r); j++) {
    const int row = local->first_row + j;
    memset(s->sums, 0, (size_t)local->grid.nx * sizeof *s->sums);
    for (int old_row = clamped(first_above(y->old, old_ny, y->new[row]) - 1, old_ny);
         old_row < old_ny && y->old[old_row] < y->new[row + 1]; old_row++) {
      if (old_row != latest)
        resample_along_x(s, latest = old_row, r);
      const double share = overlap_of(y, old_row, row),
                   below = fmax(y->old[old_row] - y->new[row], 0) / (y->new[row + 1] - y->new[row]),
                   radius = host.model.is_axisymmetric
                                ? radius_in_cells(&host, j) + (below + 0.5 * share - 0.5)
                                : 1;
      for (int i = 0; i < local->grid.nx; i++)
        add_share(s, &s->sums[i], radius * share, &s->across[i]);
    }
    if (is_read_well(s->file, r))
      store_row(s, j);
  }
}

void resample_fields(const field_file *file, storage *store, report *r) {
  const file_contents *in = &file->contents;
  const size_t nx = (size_t)store->context.patch.grid.nx;
  const size_t row_bytes = (size_t)file->size.nx * (size_t)(in->table.count + 1) * sizeof(double);
  const int rows = 1 + (int)(STAGING_BYTES / row_bytes);
  const bool has_solid =
      H5Aexists(file->file, "format_version") > 0 && has_link(file->file, "solid");
  resampler s = {file,
                 store,
                 {{NULL}},
                 in->table.independent,
                 has_solid ? open_whole_dataset(file->file, in->path, "solid", r) : H5I_INVALID_HID,
                 {0, -rows, 0, rows},
                 allocate_or_fail(r, (size_t)rows, row_bytes),
                 allocate_or_fail(r, nx, sizeof *s.row),
                 allocate_or_fail(r, nx, sizeof *s.across),
                 allocate_or_fail(r, nx, sizeof *s.sums)};
  const context host = on_host(store);
  for (int axis = 0; axis < 2; axis++)
    find_edges(file, &host.patch.grid, axis, &s.axes[axis], r);
  if (is_clean(r))
    resample_rows(&s, r);
  derive_planes(store, CONSERVED_VARIABLES);
  if (s.solid > 0)
    H5Dclose(s.solid);
  free_edges(&s.axes[0]);
  free_edges(&s.axes[1]);
  free(s.values);
  free(s.row);
  free(s.across);
  free(s.sums);
}
