// The named stencils. A task marches up its tile with three rows per pass in cache, each pass one
// row behind the pass before it, so that several passes cost one sweep through memory.
#include <string.h>

#include "physics/filter_stencil.h"
#include "tiles.h"

enum {
  LANES = 64 / sizeof(real), // of the widest vector
  STRETCH = 4 * LANES,
  AHEAD = 32 * LANES,
  MAX_WIDTH = 8192 / sizeof(real),
  ROW_LENGTH = MAX_WIDTH + 96,
};
_Static_assert(MAX_WIDTH + 2 * MAX_FILTER_DEPTH + 3 * LANES <= ROW_LENGTH, "a row's halo must fit");

typedef struct {
  const subdomain *subdomain;
  const void *from;
  void *to;
  stencil_kind stencil;
  int passes;
} filter_job;

// A cell's neighbours in its row are `gap` values away.
INLINE void smooth_with(stencil_kind stencil, const real *const rows[3], int gap, real *to,
                        int begin, int end) {
  const real *s = rows[0], *m = rows[1], *n = rows[2];
  INDEPENDENT
  for (int i = begin; i < end; i++) {
    const real south[] = {s[i - gap], s[i], s[i + gap]}, middle[] = {m[i - gap], m[i], m[i + gap]};
    const real north[] = {n[i - gap], n[i], n[i + gap]};
    to[i] = smoothed(stencil, south + 1, middle + 1, north + 1);
  }
}

INLINE void smooth_row(stencil_kind stencil, const real *const rows[3], int gap, real *to,
                       int begin, int end) {
  if (stencil == STENCIL_NEIGHBORS)
    smooth_with(STENCIL_NEIGHBORS, rows, gap, to, begin, end);
  else if (stencil == STENCIL_BOX)
    smooth_with(STENCIL_BOX, rows, gap, to, begin, end);
  else
    smooth_with(STENCIL_BINOMIAL, rows, gap, to, begin, end);
}

// `count` cells of row j from column i on: in place if they are inside the grid, else in `line`.
static const real *source_row(const filter_job *job, int i, int count, int j, real *line) {
  const subdomain *sub = job->subdomain;
  const real *row = row_of(job->from, sub->pitch, fold_row(sub, j));
  const int begin = i < 0 ? -i : 0, end = least_int(count, sub->grid.nx - i);
  if (end - begin == count)
    return row + i;
  memcpy(line + begin, row + i + begin, (size_t)(end - begin) * sizeof(real));
  for (int n = 0; n < begin; n++)
    line[n] = row[fold_column(sub, i + n)];
  for (int n = end; n < count; n++)
    line[n] = row[fold_column(sub, i + n)];
  return line;
}

// Between passes, a row is cut into LANES pieces that lie interleaved. A cell's neighbours are then
// whole vectors away, and no load straddles two cache lines (Henretty and others, 2011).
INLINE void interleave(const real *line, int piece, real *mixed) {
  INDEPENDENT
  for (int n = 0; n < piece; n++)
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++) mixed[n * LANES + lane] =
        line[lane * piece + n];
}

INLINE void separate(const real *mixed, int piece, real *line) {
  INDEPENDENT
  for (int n = 0; n < piece; n++)
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++) line[lane * piece + n] =
        mixed[n * LANES + lane];
}

// Gives each piece the last cell of the piece before it, and the first of the piece after it.
INLINE void join_pieces(real *mixed, int piece) {
  memcpy(mixed - LANES, mixed + (piece - 1) * LANES - 1, LANES * sizeof(real));
  memcpy(mixed + piece * LANES, mixed + 1, LANES * sizeof(real));
}

// The outermost `passes` columns go wrong and are dropped.
VECTORIZED static double OPERATION(filter_patch)(const void *context, patch cells) {
  const filter_job *job = context;
  const int passes = job->passes, piece = divide_up(cells.width + 2 * passes + LANES, LANES);
  _Alignas(64) real buffers[MAX_FILTER_DEPTH + 1][3][ROW_LENGTH + LANES], line[ROW_LENGTH];
  for (int n = 0; n < cells.height + 2 * passes; n++) {
    const int j = cells.j - passes + n;
    real *newest = buffers[0][n % 3] + LANES;
    interleave(source_row(job, cells.i - passes, piece * LANES, j, line), piece, newest);
    for (int pass = 0; pass < passes && n >= 2 * pass; pass++) {
      join_pieces(newest, piece);
      const real *const rows[3] = {buffers[pass][(n + 1) % 3] + LANES,
                                   buffers[pass][(n + 2) % 3] + LANES, newest};
      newest = buffers[pass + 1][n % 3] + LANES;
      if (n >= 2 * (pass + 1))
        smooth_row(job->stencil, rows, LANES, newest, 0, piece * LANES);
    }
    if (n < 2 * passes)
      continue;
    separate(newest, piece, line);
    memcpy(row_of(job->to, job->subdomain->pitch, j - passes) + cells.i, line + passes,
           (size_t)cells.width * sizeof(real));
  }
  return 0;
}

// A single pass needs no buffers: only the grid's first and last columns lack a neighbour.
VECTORIZED static double OPERATION(filter_patch_once)(const void *context, patch cells) {
  const filter_job *job = context;
  const subdomain *sub = job->subdomain;
  const int last = sub->grid.nx - 1, end = cells.i + cells.width;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const real *const rows[3] = {row_of(job->from, sub->pitch, fold_row(sub, j - 1)),
                                 row_of(job->from, sub->pitch, j),
                                 row_of(job->from, sub->pitch, fold_row(sub, j + 1))};
    real *to = row_of(job->to, sub->pitch, j);
    // The two edge cells read the row's padding here, which keeps the loop aligned.
    for (int i = cells.i; i < end; i += STRETCH) {
      // Nine loads to a vector leave the processor too little room to run ahead by itself.
      for (int n = i + AHEAD; n < i + AHEAD + STRETCH; n += LANES) {
        __builtin_prefetch(rows[2] + n);
        __builtin_prefetch(to + n, 1);
      }
      smooth_row(job->stencil, rows, 1, to, i, least_int(i + STRETCH, end));
    }
    if (cells.i == 0)
      to[0] = smoothed_cell(job->stencil, sub, job->from, 0, j);
    if (end > last)
      to[last] = smoothed_cell(job->stencil, sub, job->from, last, j);
  }
  return 0;
}

static double filter_patch_plain(const void *context, patch cells) {
  const filter_job *job = context;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++)
      row_of(job->to, job->subdomain->pitch, j)[i] =
          smoothed_cell(job->stencil, job->subdomain, job->from, i, j);
  return 0;
}

int OPERATION(filter_depth)(const filter_stencil *stencil, int passes) {
  return is_named(stencil) ? least_int(passes, MAX_FILTER_DEPTH)
                           : OPERATION(weighted_depth)(stencil, passes);
}

tile_rule OPERATION(filter_tile_rule)(int passes) {
  return passes == 1 ? (tile_rule){1, MAX_TILE_SIDE, MAX_TILE_SIDE, 1024, 16}
                     : (tile_rule){1, MAX_WIDTH, MAX_TILE_SIDE, MAX_WIDTH / 8, 64};
}

tile OPERATION(filter)(device *d, const subdomain *sub, const void *from, void *to,
                       const filter_stencil *stencil, int passes, tile shape, bool plain) {
  if (!is_named(stencil))
    return OPERATION(weighted_filter)(d, sub, from, to, stencil, passes, shape, plain);
  const filter_job job = {sub, from, to, stencil->kind, passes};
  shape = tile_or(d, shape, passes == 1 ? (tile){8192, 16} : (tile){MAX_WIDTH, 512}, sub->rows);
  for_each_tile(d, sub->grid.nx, all_rows(sub), shape,
                plain         ? filter_patch_plain
                : passes == 1 ? OPERATION(filter_patch_once)
                              : OPERATION(filter_patch),
                &job);
  return shape;
}
