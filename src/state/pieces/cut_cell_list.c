// A rank's part of the bodies' mesh. Its rows beyond the patch are copies, which may come round a
// periodic side.
#include <stdlib.h>
#include <string.h>

#include "grid/grid.h"
#include "problem/axes.h"
#include "state/context.h"
#include "state/state.h"

// How far beyond the patch each is needed.
enum { ROWS_OF_POOLS = 1, ROWS_OF_SLOPES = 2 };

typedef struct {
  const context *ctx; // with the margins
  const cut_grid *grid;
  memory_pool *pool;
  ptrdiff_t stride;
  int *piece_starts, *pool_starts; // of each row, from ghost_depth rows below the patch
  LIST_OF(cut_piece) pieces;
  LIST_OF(int) origins, split_cells, wall_starts; // the first in the whole grid's list
  LIST_OF(cut_neighbour) neighbours;
  LIST_OF(cut_face) faces;
  LIST_OF(span) pools;
  LIST_OF(cut_loan) members, loans;
  int first_wall, receipt_count;
} slice;

static ptrdiff_t offset_of(const slice *s, int i, int j) {
  return s->ctx->patch.origin + j * s->stride + i;
}

// The grid's row that lies at row j of the patch, if this rank or another holds it there; or -1.
static int listed_row(const context *ctx, int j) {
  const patch *local = &ctx->patch;
  const int ny = local->grid.ny,
            row = local->wraps_in_y ? (local->first_row + j + ny) % ny : local->first_row + j;
  return any_row_inside(ctx, j) == j && row >= 0 && row < ny ? row : -1;
}

static span pieces_in_row(const cut_grid *g, int row) {
  const int first = place_in_list(g, 0, row);
  return (span){first, place_in_list(g, 0, row + 1) - first};
}

static int first_pool_from(const cut_grid *g, int piece) {
  int low = 0;
  for (int high = g->pools.count; low < high;) {
    const int middle = (low + high) / 2;
    *(g->pools.items[middle].home < piece ? &low : &high) =
        middle + (g->pools.items[middle].home < piece);
  }
  return low;
}

int rows_for_pieces(const patch *local, int count) { return divide_up(count, local->grid.nx); }

int count_split_pieces(const context *ctx, const body_geometry *geometry) {
  int count = 0;
  for (int j = -ctx->patch.ghost_depth; j < ctx->patch.rows + ctx->patch.ghost_depth; j++) {
    const span row = pieces_in_row(&geometry->grid, listed_row(ctx, j));
    EACH_IN(n, row) { count += geometry->grid.pieces[n].count > 1; }
  }
  return count;
}

// The patch's row of a piece of the whole grid, which is near the one that lies in row j.
static int row_near(const slice *s, int j, int from, int piece) {
  int step[2];
  step_between(s->grid, from, piece, step);
  return row_inside(s->ctx, j + step[1]);
}

static int local_piece(const slice *s, int j, int piece) {
  return s->piece_starts[j] + piece - pieces_in_row(s->grid, s->grid->pieces[piece].j).first;
}

static void list_pieces_of_rows(slice *s, halo_lists *lists) {
  const patch *local = &s->ctx->patch;
  const int depth = local->ghost_depth;
  int split = 0;
  for (int j = -depth; j <= local->rows + depth; j++) {
    const span row = pieces_in_row(s->grid, j < local->rows + depth ? listed_row(s->ctx, j) : -1);
    s->piece_starts[j] = s->pieces.count;
    note_row_start(lists, local, j, split, s->receipt_count);
    EACH_IN(n, row) {
      cut_piece p = s->grid->pieces[n];
      p.j = j;
      p.cell = offset_of(s, p.i, j);
      p.at = p.count > 1 ? offset_of(s, split++, local->rows + local->halo_rows) : p.cell;
      p.receipts = (span){s->receipt_count, 1 + s->grid->plans[n].faces.count};
      p.neighbours = p.loans = (span){0, 0};
      s->receipt_count += p.receipts.count;
      if (p.count > 1 && p.rank == 0 && !p.is_in_margin && j >= 0 && j < local->rows)
        APPENDED(s->pool, s->split_cells) = s->pieces.count;
      APPENDED(s->pool, s->pieces) = p;
      APPENDED(s->pool, s->origins) = n;
    }
  }
}

// NOLINTBEGIN(clang-analyzer-core.NullDereference): it cannot know that the starts count the pieces
static span pieces_within(const slice *s, int rows_beyond) {
  const int first = s->piece_starts[-rows_beyond];
  return (span){first, s->piece_starts[s->ctx->patch.rows + rows_beyond] - first};
}

static void list_neighbours(slice *s, int n) {
  cut_piece *p = &s->pieces.items[n];
  const span all = s->grid->pieces[s->origins.items[n]].neighbours;
  p->neighbours = (span){s->neighbours.count, all.count};
  EACH_IN(k, all) {
    cut_neighbour other = s->grid->neighbours.items[k];
    const int j = row_inside(s->ctx, p->j + other.step[1]);
    other.piece = other.piece == UNSET ? UNSET : local_piece(s, j, other.piece);
    other.cell = offset_of(s, column_inside(s->ctx, p->i + other.step[0]), j);
    other.at = other.piece == UNSET ? other.cell : s->pieces.items[other.piece].at;
    APPENDED(s->pool, s->neighbours) = other;
  }
  for (; p->neighbours.count % NEIGHBOURS_AT_ONCE; p->neighbours.count++)
    APPENDED(s->pool, s->neighbours) = (cut_neighbour){p->at, p->cell, .piece = n};
}

static int receipt_of(const slice *s, int piece, int face) {
  return s->pieces.items[piece].receipts.first + 1 + face -
         s->grid->plans[s->origins.items[piece]].faces.first;
}

// A face between two pieces is that of the one to its west or south, for any number of ranks.
static void list_faces(slice *s, int n, face_kind kind) {
  const int origin = s->origins.items[n], j = s->pieces.items[n].j;
  EACH_IN(k, s->grid->plans[origin].faces) {
    cut_face face = s->grid->faces.items[k];
    const face_plan *plan = &s->grid->face_plans.items[k];
    const int onward = plan->step[0] + plan->step[1];
    if (face.kind != kind || (j < 0 && !(kind == BETWEEN_PIECES && plan->step[1] > 0)) ||
        (kind == BETWEEN_PIECES && (onward < 0 || (onward == 0 && face.beyond < origin))))
      continue;
    face.piece = n;
    face.receipts[0] = receipt_of(s, n, k);
    if (kind == BETWEEN_PIECES) {
      face.beyond = local_piece(s, row_inside(s->ctx, j + plan->step[1]), face.beyond);
      face.receipts[1] = receipt_of(s, face.beyond, plan->twin);
    }
    APPENDED(s->pool, s->faces) = face;
  }
}

static void list_all_faces(slice *s) {
  const int rows = s->ctx->patch.rows;
  for (face_kind kind = BETWEEN_PIECES; kind < ON_WALL; kind++)
    for (int n = s->piece_starts[-1]; n < s->piece_starts[rows]; n++)
      list_faces(s, n, kind);
  s->first_wall = s->faces.count;
  for (int j = 0; j <= rows; j++) {
    APPENDED(s->pool, s->wall_starts) = s->faces.count;
    for (int n = s->piece_starts[j]; j < rows && n < s->piece_starts[j + 1]; n++) {
      const int first = s->faces.count;
      list_faces(s, n, ON_WALL);
      s->pieces.items[n].walls =
          (span){first, s->pieces.items[n].is_in_margin ? 0 : s->faces.count - first};
    }
  }
}

static void list_pools(slice *s) {
  const cut_grid *g = s->grid;
  for (int j = -ROWS_OF_POOLS; j < s->ctx->patch.rows + ROWS_OF_POOLS; j++) {
    const span row = pieces_in_row(g, listed_row(s->ctx, j));
    s->pool_starts[j] = s->pools.count;
    for (int n = first_pool_from(g, row.first); n < first_pool_from(g, row.first + row.count);
         n++) {
      const pool_plan *plan = &g->pools.items[n];
      span members = {s->members.count, plan->members.count};
      EACH_IN(k, plan->members) {
        cut_loan member = g->members.items[k];
        member.piece = local_piece(s, row_near(s, j, plan->home, member.piece), member.piece);
        member.at = s->pieces.items[member.piece].at;
        member.receipts = s->pieces.items[member.piece].receipts;
        APPENDED(s->pool, s->members) = member;
      }
      cut_loan idle = s->members.items[members.first];
      idle.weight = idle.gain = 0;
      for (; members.count % MEMBERS_AT_ONCE; members.count++)
        APPENDED(s->pool, s->members) = idle;
      APPENDED(s->pool, s->pools) = members;
    }
  }
}

static void list_loans(slice *s, int n) {
  const cut_grid *g = s->grid;
  const int origin = s->origins.items[n];
  s->pieces.items[n].loans = (span){s->loans.count, g->pieces[origin].loans.count};
  EACH_IN(k, g->pieces[origin].loans) {
    cut_loan loan = g->loans[k];
    const int home = g->pools.items[loan.pool].home;
    loan.pool += s->pool_starts[row_near(s, s->pieces.items[n].j, origin, home)] -
                 first_pool_from(g, pieces_in_row(g, g->pieces[home].j).first);
    APPENDED(s->pool, s->loans) = loan;
  }
}

// A ghost cell has the mark of the cell that it mirrors or repeats.
static void mark_row(const slice *s, int ghost_row, body_mark *marks) {
  const patch *local = &s->ctx->patch;
  const int depth = local->ghost_depth, nx = local->grid.nx, j = any_row_inside(s->ctx, ghost_row),
            row = listed_row(s->ctx, j);
  for (int i = 0; i < nx; i++)
    marks[i] = row >= 0 && kind_of_cell(s->grid, i, row) == SOLID_KIND ? SOLID_CELL : PLAIN_CELL;
  for (int n = s->piece_starts[j]; n < s->piece_starts[j + 1]; n += s->pieces.items[n].count)
    marks[s->pieces.items[n].i] = n + 1;
  for (int n = 1; n <= depth; n++) {
    marks[-n] = marks[column_inside(s->ctx, -n)];
    marks[nx - 1 + n] = marks[column_inside(s->ctx, nx - 1 + n)];
  }
}
// NOLINTEND(clang-analyzer-core.NullDereference)

// The march reads the marks of the cells beside its own.
static void note_near_squares(const patch *local, const body_mark *marks, int j, uint8_t *is_near) {
  const int nx = local->grid.nx, across = divide_up(nx, NEAR_SQUARE);
  for (int square = 0; square < across && j >= -1 && j <= local->rows; square++) {
    body_mark any = PLAIN_CELL;
    for (int i = square * NEAR_SQUARE - 1; i <= least_int((square + 1) * NEAR_SQUARE, nx); i++)
      any |= marks[i];
    for (int row = j - 1; row <= j + 1 && any != PLAIN_CELL; row++)
      if (row >= 0 && row < local->rows)
        is_near[(ptrdiff_t)(row / NEAR_SQUARE) * across + square] = 1;
  }
}

static void send_map(storage *store, const slice *s) {
  const patch *local = &s->ctx->patch;
  cut_cell_list *list = &store->context.patch.bodies;
  const ptrdiff_t origin = values_before_domain(store) + local->origin, lead = origin % s->stride;
  const int depth = local->ghost_depth, rows = local->rows + 2 * depth,
            at_once =
                least_int(rows, 1 + (int)(STAGING_BYTES / sizeof(body_mark) / (size_t)s->stride));
  body_mark *band = pool_allocate(s->pool, (size_t)(at_once * s->stride) * sizeof *band),
            *map = device_array(store, NULL, values_in_plane(store) * sizeof *map);
  const size_t squares =
      (size_t)divide_up(local->grid.nx, NEAR_SQUARE) * (size_t)divide_up(local->rows, NEAR_SQUARE);
  uint8_t *is_near = pool_allocate(s->pool, squares);
  list->map = map ? map + values_before_domain(store) : NULL;
  for (int first = 0; first < rows && map; first += at_once) {
    const int count = least_int(at_once, rows - first);
    for (int n = 0; n < count; n++) {
      body_mark *marks = band + n * s->stride + lead;
      mark_row(s, first + n - depth, marks);
      note_near_squares(local, marks, first + n - depth, is_near);
    }
    copy_bytes(store, map + (origin - lead) + (first - depth) * s->stride, band,
               (size_t)(count * s->stride) * sizeof *band);
  }
  list->is_near = device_array(store, is_near, squares);
  list->squares_in_row = divide_up(local->grid.nx, NEAR_SQUARE);
}

#define SENT(list) device_array(store, (list).items, (size_t)(list).count * sizeof *(list).items)

static void send_slice(storage *store, slice *s, halo_lists *lists) {
  const patch *local = &s->ctx->patch;
  const size_t rows = (size_t)local->rows + 2 * (size_t)local->ghost_depth + 1;
  s->piece_starts = (int *)pool_allocate(s->pool, rows * sizeof(int)) + local->ghost_depth;
  s->pool_starts = (int *)pool_allocate(s->pool, rows * sizeof(int)) + local->ghost_depth;
  list_pieces_of_rows(s, lists);
  EACH_IN(n, pieces_within(s, ROWS_OF_SLOPES)) { list_neighbours(s, n); }
  list_all_faces(s);
  list_pools(s);
  EACH_IN(n, pieces_within(s, 0)) { list_loans(s, n); }
  const size_t values = (size_t)STATE_SIZE + (size_t)store->context.model.scalars,
               load_bytes = (size_t)(s->faces.count - s->first_wall) * sizeof(wall_load);
  store->context.patch.bodies = (cut_cell_list){
      .pieces = SENT(s->pieces),
      .neighbours = SENT(s->neighbours),
      .faces = SENT(s->faces),
      .pools = SENT(s->pools),
      .members = SENT(s->members),
      .loans = SENT(s->loans),
      .split_cells = SENT(s->split_cells),
      .wall_starts = SENT(s->wall_starts),
      .piece_count = s->pieces.count,
      .face_count = s->faces.count,
      .pool_count = s->pools.count,
      .split_count = s->split_cells.count,
      .first_wall = s->first_wall,
      .stored_count = s->grid->split_count,
      .work = device_array(store, NULL, (size_t)s->pieces.count * PIECE_WORK_BYTES),
      .pool_work = device_array(store, NULL, (size_t)s->pools.count * POOL_WORK_BYTES),
      .receipts = device_array(store, NULL, (size_t)s->receipt_count * values * sizeof(double)),
      .loads = device_array(store, load_bytes > 0 ? pool_allocate(s->pool, load_bytes) : NULL,
                            load_bytes)}; // 0 in the margins
  send_map(store, s);
}

void attach_cut_cells(storage *store, const body_geometry *geometry, report *r) {
  memory_pool *pool = store->context.model.has_bodies ? allocate_or_fail(r, 1, sizeof *pool) : NULL;
  if (!pool)
    return;
  pool->report = r;
  const context whole = with_margins(store->context, BOTH_AXES);
  if (setjmp(pool->out_of_memory) == 0)
    send_slice(store, &(slice){&whole, &geometry->grid, pool, stride_of(store)}, &store->lists);
  free_allocations(pool->allocations);
  free(pool);
}

void release_cut_cells(storage *store) {
  cut_cell_list *list = &store->context.patch.bodies;
  if (list->map)
    release_array(store, list->map - values_before_domain(store));
  const void *arrays[] = {list->pieces,      list->neighbours,  list->faces,    list->pools,
                          list->members,     list->loans,       list->work,     list->pool_work,
                          list->split_cells, list->wall_starts, list->receipts, list->loads,
                          list->is_near};
  for (int n = 0; n < LENGTH_OF(arrays); n++)
    release_array(store, arrays[n]);
  *list = (cut_cell_list){0};
}
