// The filter with any weights. For several passes, a task marches up its tile with a ring of rows
// for each pass in cache, and each pass a stencil's radius behind the pass before it.
#include <string.h>

#include "physics/filter_weighted.h"
#include "tiles.h"

enum {
  LANES = 64 / sizeof(real), // of the widest vector
  STRETCH = 16 * LANES,
  AHEAD = 32 * LANES,
  WIDEST = 4096 / sizeof(real),
  LEAD = 32, // cells before a tile's own in a row of a ring
  ROW_LENGTH = WIDEST + 2 * LEAD + LANES,
  RING_ROWS = 3 * MAX_FILTER_DEPTH // for all the passes, whatever the radius
};
_Static_assert(MAX_FILTER_DEPTH + MAX_FILTER_RADIUS <= LEAD, "a row's halo must fit");

typedef struct {
  const subdomain *subdomain;
  const void *from;
  void *to;
  stencil_kind kind;
  int radius, passes;
  rounded_weights weights;
} filter_job;

typedef const real *stencil_rows[MAX_STENCIL_WIDTH];

INLINE void weigh_with(stencil_kind kind, int radius, const rounded_weights *__restrict weights,
                       const real *const *__restrict rows, real *__restrict to, span cells) {
  INDEPENDENT for (int i = cells.first; i < cells.first + cells.count; i++) {
    real sum = 0;
    UNROLL_STENCIL for (int b = -radius; b <= radius; b++) {
      sum = add_weighted_row(kind, radius, weights, b, rows[b + radius] + i, sum);
    }
    to[i] = sum;
  }
}

INLINE void weigh_within(int radius, const filter_job *job, const stencil_rows rows, real *to,
                         span cells) {
  if (job->kind == STENCIL_STAR)
    weigh_with(STENCIL_STAR, radius, &job->weights, rows, to, cells);
  else if (job->kind == STENCIL_MIRRORED)
    weigh_with(STENCIL_MIRRORED, radius, &job->weights, rows, to, cells);
  else
    weigh_with(STENCIL_DENSE, radius, &job->weights, rows, to, cells);
}

VECTORIZED static void OPERATION(weigh_row)(const filter_job *job, const stencil_rows rows,
                                            real *to, span cells) {
  if (job->radius == 1)
    weigh_within(1, job, rows, to, cells);
  else if (job->radius == 2)
    weigh_within(2, job, rows, to, cells);
  else
    weigh_within(3, job, rows, to, cells);
}

VECTORIZED static double OPERATION(weigh_plainly)(const void *context, patch cells) {
  const filter_job *job = context;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++)
      row_of(job->to, job->subdomain->pitch, j)[i] =
          weighted_cell(job->kind, job->radius, &job->weights, job->subdomain, job->from, i, j);
  return 0;
}

// The cells at each end of a row read its padding at first, which keeps the loop aligned.
static double weigh_once(const void *context, patch cells) {
  const filter_job *job = context;
  const subdomain *sub = job->subdomain;
  const int radius = job->radius, end = cells.i + cells.width;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    stencil_rows rows = {NULL};
    for (int b = -radius; b <= radius; b++)
      rows[b + radius] = row_of(job->from, sub->pitch, fold_any_row(sub, j + b));
    const real *newest = rows[radius + radius];
    real *to = row_of(job->to, sub->pitch, j);
    for (int i = cells.i; i < end; i += STRETCH) {
      for (int n = i + AHEAD; n < i + AHEAD + STRETCH; n += LANES) {
        __builtin_prefetch(newest + n);
        __builtin_prefetch(to + n, 1);
      }
      OPERATION(weigh_row)(job, rows, to, (span){i, least_int(STRETCH, end - i)});
    }
  }
  const int east = sub->grid.nx - radius > cells.i ? sub->grid.nx - radius : cells.i;
  OPERATION(weigh_plainly)
  (job, (patch){cells.i, cells.j, least_int(radius, end) - cells.i, cells.height});
  return OPERATION(weigh_plainly)(job, (patch){east, cells.j, end - east, cells.height});
}

typedef struct {
  const filter_job *job;
  patch cells;
  _Alignas(64) real rows[RING_ROWS][ROW_LENGTH];
} pass_rings;

// Row j after that many passes, at the tile's first column.
static real *ring_row(pass_rings *rings, int pass, int j) {
  const int size = 2 * rings->job->radius + 1;
  return rings->rows[pass * size + (j + size * MAX_FILTER_DEPTH) % size] + LEAD;
}

// Columns count from the tile's first.
static void read_columns(pass_rings *rings, int j, span columns) {
  const subdomain *sub = rings->job->subdomain;
  const real *from = row_of(rings->job->from, sub->pitch, fold_any_row(sub, j));
  real *to = ring_row(rings, 0, j);
  const int i = rings->cells.i, end = columns.first + columns.count;
  const int first_inside = -least_int(i, -columns.first),
            end_inside = least_int(end, sub->grid.nx - i);
  memcpy(to + first_inside, from + i + first_inside,
         (size_t)(end_inside - first_inside) * sizeof *to);
  for (int n = columns.first; n < first_inside; n++)
    to[n] = from[fold_column(sub, i + n)];
  for (int n = end_inside; n < end; n++)
    to[n] = from[fold_column(sub, i + n)];
}

static void mirror_columns(const pass_rings *rings, real *row, span columns) {
  const subdomain *sub = rings->job->subdomain;
  const int i = rings->cells.i, nx = sub->grid.nx, radius = rings->job->radius;
  for (int n = 1; n <= radius && is_mirror(sub, LEFT); n++) {
    if (i + columns.first == 0)
      row[-n - i] = row[fold_column(sub, -n) - i];
    if (i + columns.first + columns.count == nx)
      row[nx - 1 + n - i] = row[fold_column(sub, nx - 1 + n) - i];
  }
}

static void make_row(pass_rings *rings, int pass, int j) {
  const filter_job *job = rings->job;
  const subdomain *sub = job->subdomain;
  span columns = widened(sub, LEFT, (span){rings->cells.i, rings->cells.width},
                         (job->passes - pass) * job->radius);
  columns.first -= rings->cells.i;
  real *to = pass == job->passes ? row_of(job->to, sub->pitch, j) + rings->cells.i
                                 : ring_row(rings, pass, j);
  if (pass == 0) {
    read_columns(rings, j, columns);
  } else {
    stencil_rows rows = {NULL};
    for (int b = -job->radius; b <= job->radius; b++)
      rows[b + job->radius] = ring_row(
          rings, pass - 1, is_mirror(sub, b < 0 ? BOTTOM : TOP) ? fold_any_row(sub, j + b) : j + b);
    OPERATION(weigh_row)(job, rows, to, columns);
  }
  if (pass < job->passes)
    mirror_columns(rings, to, columns);
}

static double weigh_repeatedly(const void *context, patch cells) {
  const filter_job *job = context;
  const int depth = job->passes * job->radius;
  pass_rings rings;
  rings.job = job;
  for (int done = 0; done < cells.width; done += WIDEST) {
    rings.cells =
        (patch){cells.i + done, cells.j, least_int(WIDEST, cells.width - done), cells.height};
    for (int newest = cells.j - depth; newest < cells.j + cells.height + depth; newest++)
      for (int pass = 0, j = newest; pass <= job->passes; pass++, j -= job->radius) {
        const span rows = widened(job->subdomain, BOTTOM, (span){cells.j, cells.height},
                                  depth - pass * job->radius);
        if (j >= rows.first && j < rows.first + rows.count)
          make_row(&rings, pass, j);
      }
  }
  return 0;
}

int OPERATION(weighted_depth)(const filter_stencil *stencil, int passes) {
  return least_int(passes, MAX_FILTER_DEPTH / stencil->radius);
}

tile OPERATION(weighted_filter)(device *d, const subdomain *sub, const void *from, void *to,
                                const filter_stencil *stencil, int passes, tile shape, bool plain) {
  const filter_job job = {
      sub, from, to, stencil->kind, stencil->radius, passes, round_weights(stencil)};
  shape = tile_or(d, shape, passes == 1 ? (tile){8192, 64} : (tile){WIDEST, 512}, sub->rows);
  for_each_tile(d, sub->grid.nx, all_rows(sub), shape,
                plain         ? OPERATION(weigh_plainly)
                : passes == 1 ? weigh_once
                              : weigh_repeatedly,
                &job);
  return shape;
}
