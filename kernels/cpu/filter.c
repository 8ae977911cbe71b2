// The filter. A task marches up its tile with three rows per pass in cache, each pass one row
// behind the pass before it, so that several passes cost one trip through memory.
#include <string.h>

#include "numerics/stencil.h"
#include "tiles.h"

enum {
  REACH = 12,
  MAX_WIDTH = 16384 / sizeof(real),
  MARGIN = 16, // at least REACH, and keeps a buffer's first cell aligned
};
_Static_assert((int)REACH <= (int)MAX_REACH && REACH <= MARGIN, "the halo must fit");

typedef struct {
  const band *band;
  const void *from;
  void *to;
  stencil_kind stencil;
  int passes;
} filter_job;

INLINE void smooth_with(stencil_kind stencil, const real *const rows[3], real *to, int begin,
                        int end) {
  const real *south = rows[0], *middle = rows[1], *north = rows[2];
  INDEPENDENT
  for (int i = begin; i < end; i++)
    to[i] = smoothed(stencil, south + i, middle + i, north + i);
}

INLINE void smooth_row(stencil_kind stencil, const real *const rows[3], real *to, int begin,
                       int end) {
  if (stencil == STENCIL_NEIGHBORS)
    smooth_with(STENCIL_NEIGHBORS, rows, to, begin, end);
  else if (stencil == STENCIL_BOX)
    smooth_with(STENCIL_BOX, rows, to, begin, end);
  else
    smooth_with(STENCIL_BINOMIAL, rows, to, begin, end);
}

// Row j of the tile with its halo: in place where that is inside the grid, else in `buffer`.
static const real *source_row(const filter_job *job, patch cells, int j, real *buffer) {
  const band *b = job->band;
  const real *row = row_of(job->from, b->pitch, fold_row(b, j));
  if (cells.i >= job->passes && cells.i + cells.width + job->passes <= b->grid.nx)
    return row + cells.i;
  memcpy(buffer, row + cells.i, (size_t)cells.width * sizeof(real));
  for (int n = 0; n < job->passes; n++) {
    buffer[-1 - n] = row[fold_column(b, cells.i - 1 - n)];
    buffer[cells.width + n] = row[fold_column(b, cells.i + cells.width + n)];
  }
  return buffer;
}

VECTORIZED static double OPERATION(filter_patch)(const void *context, patch cells) {
  const filter_job *job = context;
  const int passes = job->passes;
  _Alignas(64) real buffers[REACH][3][MARGIN + MAX_WIDTH + MARGIN];
  const real *window[REACH][3] = {{NULL}}; // the last three rows that each pass was given
  for (int n = 0; n < cells.height + 2 * passes; n++) {
    const int j = cells.j - passes + n;
    const real *row = source_row(job, cells, j, buffers[0][n % 3] + MARGIN);
    for (int pass = 0; pass < passes; pass++) {
      window[pass][0] = window[pass][1];
      window[pass][1] = window[pass][2];
      window[pass][2] = row;
      if (n < 2 * (pass + 1))
        break;
      const int halo = passes - 1 - pass;
      real *to = halo == 0 ? row_of(job->to, job->band->pitch, j - passes) + cells.i
                           : buffers[pass + 1][n % 3] + MARGIN;
      smooth_row(job->stencil, window[pass], to, -halo, 0);
      smooth_row(job->stencil, window[pass], to, 0, cells.width + halo);
      row = to;
    }
  }
  return 0;
}

// A single pass needs no buffers: only the grid's first and last columns lack a neighbour.
VECTORIZED static double OPERATION(filter_patch_once)(const void *context, patch cells) {
  const filter_job *job = context;
  const band *b = job->band;
  const int last = b->grid.nx - 1, end = cells.i + cells.width;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const real *const rows[3] = {row_of(job->from, b->pitch, fold_row(b, j - 1)),
                                 row_of(job->from, b->pitch, j),
                                 row_of(job->from, b->pitch, fold_row(b, j + 1))};
    real *to = row_of(job->to, b->pitch, j);
    // The two edge cells read the row's padding here, which keeps the loop aligned.
    smooth_row(job->stencil, rows, to, cells.i, end);
    if (cells.i == 0)
      to[0] = smoothed_cell(job->stencil, b, job->from, 0, j);
    if (end > last)
      to[last] = smoothed_cell(job->stencil, b, job->from, last, j);
  }
  return 0;
}

static double filter_patch_plain(const void *context, patch cells) {
  const filter_job *job = context;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++)
      row_of(job->to, job->band->pitch, j)[i] =
          smoothed_cell(job->stencil, job->band, job->from, i, j);
  return 0;
}

int OPERATION(filter_reach)(int passes) { return least_int(passes, REACH); }

tile_rule OPERATION(filter_tile_rule)(int passes) {
  return passes == 1 ? (tile_rule){1, MAX_TILE_SIDE, MAX_TILE_SIDE, 1024, 16}
                     : (tile_rule){1, MAX_WIDTH, MAX_TILE_SIDE, MAX_WIDTH / 8, 64};
}

tile OPERATION(filter)(device *d, const band *b, const void *from, void *to, stencil_kind stencil,
                       int passes, tile shape, bool plain) {
  const filter_job job = {b, from, to, stencil, passes};
  shape = tile_or(d, shape, passes == 1 ? (tile){8192, 16} : (tile){MAX_WIDTH / 4, 512}, b->rows);
  for_each_tile(d, b->grid.nx, all_rows(b), shape,
                plain         ? filter_patch_plain
                : passes == 1 ? OPERATION(filter_patch_once)
                              : OPERATION(filter_patch),
                &job);
  return shape;
}
