// The filter with any weights. For several passes, a task marches up its tile with a ring of rows
// for each pass in cache, and each pass a stencil's radius behind the pass before it.
#include "cpu/tiles.h"
#include "filter/weighted.h"

enum {
  LANES = 64 / sizeof(real), // of the widest vector
  CHUNK = 16 * LANES,
  AHEAD = 32 * LANES,
  WIDEST = 4096 / sizeof(real),
  LEAD = 32, // cells before a tile's own in a row of a ring
  ROW_LENGTH = WIDEST + 2 * LEAD + LANES,
  RING_ROWS = 3 * MAX_FILTER_DEPTH // for all the passes, whatever the radius
};
_Static_assert(MAX_FILTER_DEPTH + MAX_FILTER_RADIUS <= LEAD, "a row's halo must fit");

typedef struct {
  const context *ctx;
  const void *from;
  void *to;
  stencil_kind kind;
  int radius, passes;
  rounded_weights weights;
} filter_task;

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

INLINE void weigh_within(int radius, const filter_task *task, const stencil_rows rows, real *to,
                         span cells) {
  if (task->kind == STENCIL_STAR)
    weigh_with(STENCIL_STAR, radius, &task->weights, rows, to, cells);
  else if (task->kind == STENCIL_MIRRORED)
    weigh_with(STENCIL_MIRRORED, radius, &task->weights, rows, to, cells);
  else
    weigh_with(STENCIL_DENSE, radius, &task->weights, rows, to, cells);
}

VECTORIZED static void IN_PRECISION(weigh_row)(const filter_task *task, const stencil_rows rows,
                                               real *to, span cells) {
  if (task->radius == 1)
    weigh_within(1, task, rows, to, cells);
  else if (task->radius == 2)
    weigh_within(2, task, rows, to, cells);
  else
    weigh_within(3, task, rows, to, cells);
}

VECTORIZED static void IN_PRECISION(weigh_plainly)(const void *given, block cells) {
  const filter_task *task = given;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++)
      row_of(task->to, task->ctx->patch.pitch, j)[i] =
          weighted_cell(task->kind, task->radius, &task->weights, task->ctx, task->from, i, j);
}

// The cells at each end of a row read its padding at first, which keeps the loop aligned.
static void weigh_once(const void *given, block cells) {
  const filter_task *task = given;
  const context *ctx = task->ctx;
  const int radius = task->radius, end = cells.i + cells.width;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    stencil_rows rows; // those past the stencil go unread, but the static analyzer cannot tell
    for (int k = 0; k < MAX_STENCIL_WIDTH; k++)
      rows[k] = row_of(task->from, ctx->patch.pitch,
                       any_row_inside(ctx, j + least_int(k - radius, radius)));
    const real *newest = rows[radius + radius];
    real *to = row_of(task->to, ctx->patch.pitch, j);
    for (int i = cells.i; i < end; i += CHUNK) {
      for (int n = i + AHEAD; n < i + AHEAD + CHUNK; n += LANES) {
        __builtin_prefetch(newest + n);
        __builtin_prefetch(to + n, 1);
      }
      IN_PRECISION(weigh_row)(task, rows, to, (span){i, least_int(CHUNK, end - i)});
    }
  }
  const int east = ctx->patch.grid.nx - radius > cells.i ? ctx->patch.grid.nx - radius : cells.i;
  IN_PRECISION(weigh_plainly)
  (task, (block){cells.i, cells.j, least_int(radius, end) - cells.i, cells.height});
  IN_PRECISION(weigh_plainly)(task, (block){east, cells.j, end - east, cells.height});
}

typedef struct {
  const filter_task *task;
  block cells;
  _Alignas(64) real rows[RING_ROWS][ROW_LENGTH];
} pass_rings;

// Row j after that many passes, at the tile's first column.
static real *ring_row(pass_rings *rings, int pass, int j) {
  const int size = 2 * rings->task->radius + 1;
  return rings->rows[pass * size + (j + size * MAX_FILTER_DEPTH) % size] + LEAD;
}

// Columns count from the tile's first.
static void read_columns(pass_rings *rings, int j, span columns) {
  const context *ctx = rings->task->ctx;
  const real *from = row_of(rings->task->from, ctx->patch.pitch, any_row_inside(ctx, j));
  real *to = ring_row(rings, 0, j);
  const int i = rings->cells.i, end = columns.first + columns.count;
  const int first_inside = -least_int(i, -columns.first),
            end_inside = least_int(end, ctx->patch.grid.nx - i);
  memcpy(to + first_inside, from + i + first_inside,
         (size_t)(end_inside - first_inside) * sizeof *to);
  for (int n = columns.first; n < first_inside; n++)
    to[n] = from[column_inside(ctx, i + n)];
  for (int n = end_inside; n < end; n++)
    to[n] = from[column_inside(ctx, i + n)];
}

static void mirror_columns(const pass_rings *rings, real *row, span columns) {
  const context *ctx = rings->task->ctx;
  const int i = rings->cells.i, nx = ctx->patch.grid.nx, radius = rings->task->radius;
  for (int n = 1; n <= radius && is_mirror(ctx, LEFT); n++) {
    if (i + columns.first == 0)
      row[-n - i] = row[column_inside(ctx, -n) - i];
    if (i + columns.first + columns.count == nx)
      row[nx - 1 + n - i] = row[column_inside(ctx, nx - 1 + n) - i];
  }
}

static void make_row(pass_rings *rings, int pass, int j) {
  const filter_task *task = rings->task;
  const context *ctx = task->ctx;
  span columns = widened(ctx, LEFT, (span){rings->cells.i, rings->cells.width},
                         (task->passes - pass) * task->radius);
  columns.first -= rings->cells.i;
  real *to = pass == task->passes ? row_of(task->to, ctx->patch.pitch, j) + rings->cells.i
                                  : ring_row(rings, pass, j);
  if (pass == 0) {
    read_columns(rings, j, columns);
  } else {
    stencil_rows rows = {NULL};
    for (int b = -task->radius; b <= task->radius; b++)
      rows[b + task->radius] =
          ring_row(rings, pass - 1,
                   is_mirror(ctx, b < 0 ? BOTTOM : TOP) ? any_row_inside(ctx, j + b) : j + b);
    IN_PRECISION(weigh_row)(task, rows, to, columns);
  }
  if (pass < task->passes)
    mirror_columns(rings, to, columns);
}

static void weigh_repeatedly(const void *given, block cells) {
  const filter_task *task = given;
  const int depth = task->passes * task->radius;
  pass_rings rings;
  rings.task = task;
  for (int done = 0; done < cells.width; done += WIDEST) {
    rings.cells =
        (block){cells.i + done, cells.j, least_int(WIDEST, cells.width - done), cells.height};
    for (int newest = cells.j - depth; newest < cells.j + cells.height + depth; newest++)
      for (int pass = 0, j = newest; pass <= task->passes; pass++, j -= task->radius) {
        const span rows =
            widened(task->ctx, BOTTOM, (span){cells.j, cells.height}, depth - pass * task->radius);
        if (j >= rows.first && j < rows.first + rows.count)
          make_row(&rings, pass, j);
      }
  }
}

tile IN_PRECISION(cpu_filter_by_weights)(device *d, const context *ctx, const job *j) {
  const filter_arguments *a = j->arguments;
  filter_task task = {ctx, a->from, a->to, a->stencil.kind, a->stencil.radius, a->passes};
  for (int n = 0; n < MAX_WEIGHTS; n++)
    task.weights.of[n] = (real)a->stencil.weights[n];
  return for_each_tile(d, j->cells,
                       tile_or(d, j, a->passes == 1 ? (tile){8192, 64} : (tile){WIDEST, 512}),
                       a->is_plain      ? IN_PRECISION(weigh_plainly)
                       : a->passes == 1 ? weigh_once
                                        : weigh_repeatedly,
                       &task);
}
