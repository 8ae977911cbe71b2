// Fields from a file of another resolution. Each cell takes the mean of the conserved
// fields over the file's cells that it overlaps, so totals are kept and no new extreme appears.
#include <stdlib.h>
#include <string.h>

#include "field_file.h"
#include "gas/mixture.h"
#include "grid/grid.h"

enum { MOST_SUMS = STATE_SIZE + MAX_SCALARS + 1 };

// A snapshot's solid cells count only where there are no others.
static const double LEAST_WEIGHT = 1e-30;

// The conserved fields times a weight, and then that weight.
typedef struct {
  double of[MOST_SUMS];
} weighted_cell;

typedef struct {
  const field_file *file;
  storage *store;
  int count;             // of conserved fields
  hid_t solid;           // or below 0
  block held;            // of the file
  double *values, *row;  // those cells' fields and then their solid shares; one field of a new row
  weighted_cell *across; // one of the file's rows, on the new columns
  weighted_cell *sums;   // the new row so far
} resampler;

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

// In units of which a cell of the file has `new_count`, and a new one `old_count`.
typedef struct {
  int64_t low, high;
} overlap;

static overlap overlap_of(int64_t old_cell, int old_count, int64_t new_cell, int new_count) {
  const int64_t lows[] = {old_cell * new_count, new_cell * old_count};
  const int64_t highs[] = {lows[0] + new_count, lows[1] + old_count};
  return (overlap){lows[lows[1] > lows[0]], highs[highs[1] < highs[0]]};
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
  for (int i = 0; i < old->nx && is_read_well(s->file, r); i++) {
    const weighted_cell one = conserved_cell(s, i, j, r);
    for (int64_t column = (int64_t)i * nx / old->nx; column * old->nx < (int64_t)(i + 1) * nx;
         column++) {
      const overlap part = overlap_of(i, old->nx, column, nx);
      add_share(s, &s->across[column], (double)(part.high - part.low) / old->nx, &one);
    }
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
  const int ny = local->grid.ny, old_ny = s->file->size.ny;
  for (int j = 0, latest = -1; j < local->rows && is_read_well(s->file, r); j++) {
    const int64_t row = local->first_row + j;
    memset(s->sums, 0, (size_t)local->grid.nx * sizeof *s->sums);
    for (int old_row = (int)(row * old_ny / ny); (int64_t)old_row * ny < (row + 1) * old_ny;
         old_row++) {
      if (old_row != latest)
        resample_along_x(s, latest = old_row, r);
      const overlap part = overlap_of(old_row, old_ny, row, ny);
      const double radius =
          s->store->context.model.is_axisymmetric
              ? local->inner_radius + 0.5 * (double)(part.low + part.high) / old_ny
              : 1;
      for (int i = 0; i < local->grid.nx; i++)
        add_share(s, &s->sums[i], radius * (double)(part.high - part.low) / old_ny, &s->across[i]);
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
                 in->table.independent,
                 has_solid ? open_whole_dataset(file->file, in->path, "solid", r) : H5I_INVALID_HID,
                 {0, -rows, 0, rows},
                 allocate_or_fail(r, (size_t)rows, row_bytes),
                 allocate_or_fail(r, nx, sizeof *s.row),
                 allocate_or_fail(r, nx, sizeof *s.across),
                 allocate_or_fail(r, nx, sizeof *s.sums)};
  if (is_clean(r))
    resample_rows(&s, r);
  derive_planes(store, CONSERVED_VARIABLES);
  if (s.solid > 0)
    H5Dclose(s.solid);
  free(s.values);
  free(s.row);
  free(s.across);
  free(s.sums);
}
