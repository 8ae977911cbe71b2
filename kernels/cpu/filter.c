// The named stencils. A task marches up its tile with three rows per pass in cache, each pass one
// row behind the pass before it, so that several passes cost one sweep through memory.
#include "cpu/tiles.h"
#include "filter/named.h"

enum {
  LANES = 64 / sizeof(real), // of the widest vector
  CHUNK = 4 * LANES,
  AHEAD = 32 * LANES,
  MAX_WIDTH = MAX_FILTER_BYTES / sizeof(real),
  ROW_LENGTH = MAX_WIDTH + 96,
};
_Static_assert(MAX_WIDTH + 2 * MAX_FILTER_DEPTH + 3 * LANES <= ROW_LENGTH, "a row's halo must fit");

typedef struct {
  const context *ctx;
  const void *from;
  void *to;
  stencil_kind stencil;
  int passes;
} filter_task;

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
static const real *source_row(const filter_task *task, int i, int count, int j, real *line) {
  const context *ctx = task->ctx;
  const real *row = row_of(task->from, ctx->patch.pitch, row_inside(ctx, j));
  const int begin = i < 0 ? -i : 0, end = least_int(count, ctx->patch.grid.nx - i);
  if (end - begin == count)
    return row + i;
  memcpy(line + begin, row + i + begin, (size_t)(end - begin) * sizeof(real));
  for (int n = 0; n < begin; n++)
    line[n] = row[column_inside(ctx, i + n)];
  for (int n = end; n < count; n++)
    line[n] = row[column_inside(ctx, i + n)];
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
VECTORIZED static void IN_PRECISION(filter_tile)(const void *given, block cells) {
  const filter_task *task = given;
  const int passes = task->passes, piece = divide_up(cells.width + 2 * passes + LANES, LANES);
  _Alignas(64) real buffers[MAX_FILTER_DEPTH + 1][3][ROW_LENGTH + LANES], line[ROW_LENGTH];
  for (int n = 0; n < cells.height + 2 * passes; n++) {
    const int j = cells.j - passes + n;
    real *newest = buffers[0][n % 3] + LANES;
    interleave(source_row(task, cells.i - passes, piece * LANES, j, line), piece, newest);
    for (int pass = 0; pass < passes && n >= 2 * pass; pass++) {
      join_pieces(newest, piece);
      const real *const rows[3] = {buffers[pass][(n + 1) % 3] + LANES,
                                   buffers[pass][(n + 2) % 3] + LANES, newest};
      newest = buffers[pass + 1][n % 3] + LANES;
      if (n >= 2 * (pass + 1))
        smooth_row(task->stencil, rows, LANES, newest, 0, piece * LANES);
    }
    if (n < 2 * passes)
      continue;
    separate(newest, piece, line);
    memcpy(row_of(task->to, task->ctx->patch.pitch, j - passes) + cells.i, line + passes,
           (size_t)cells.width * sizeof(real));
  }
}

// A single pass needs no buffers: only the grid's first and last columns lack a neighbour.
VECTORIZED static void IN_PRECISION(filter_tile_once)(const void *given, block cells) {
  const filter_task *task = given;
  const context *ctx = task->ctx;
  const int last = ctx->patch.grid.nx - 1, end = cells.i + cells.width;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const real *const rows[3] = {row_of(task->from, ctx->patch.pitch, row_inside(ctx, j - 1)),
                                 row_of(task->from, ctx->patch.pitch, j),
                                 row_of(task->from, ctx->patch.pitch, row_inside(ctx, j + 1))};
    real *to = row_of(task->to, ctx->patch.pitch, j);
    // The two edge cells read the row's padding here, which keeps the loop aligned.
    for (int i = cells.i; i < end; i += CHUNK) {
      // Nine loads to a vector leave the processor too little room to run ahead by itself.
      for (int n = i + AHEAD; n < i + AHEAD + CHUNK; n += LANES) {
        __builtin_prefetch(rows[2] + n);
        __builtin_prefetch(to + n, 1);
      }
      smooth_row(task->stencil, rows, 1, to, i, least_int(i + CHUNK, end));
    }
    if (cells.i == 0)
      to[0] = smoothed_cell(task->stencil, ctx, task->from, 0, j);
    if (end > last)
      to[last] = smoothed_cell(task->stencil, ctx, task->from, last, j);
  }
}

static void filter_tile_plain(const void *given, block cells) {
  const filter_task *task = given;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++)
      row_of(task->to, task->ctx->patch.pitch, j)[i] =
          smoothed_cell(task->stencil, task->ctx, task->from, i, j);
}

tile IN_PRECISION(cpu_filter)(device *d, const context *ctx, const job *j) {
  const filter_arguments *a = j->arguments;
  if (!is_named(&a->stencil))
    return IN_PRECISION(cpu_filter_by_weights)(d, ctx, j);
  const filter_task task = {ctx, a->from, a->to, a->stencil.kind, a->passes};
  return for_each_tile(d, j->cells,
                       tile_or(d, j, a->passes == 1 ? (tile){8192, 16} : (tile){MAX_WIDTH, 512}),
                       a->is_plain      ? filter_tile_plain
                       : a->passes == 1 ? IN_PRECISION(filter_tile_once)
                                        : IN_PRECISION(filter_tile),
                       &task);
}
