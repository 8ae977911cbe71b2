#include "state.h"

#include <stdlib.h>
#include <string.h>

#include "grid/grid.h"

typedef struct {
  const context *ctx;
  const cut_grid *grid;
  cut_cell *cells;
  int *starts; // of each row's cells in that list, from ghost_depth rows below the patch
} slice;

static size_t lead_of(const storage *store) { return ROW_LEAD / store->value_size; }
static size_t stride_of(const storage *store) {
  return store->context.patch.pitch / store->value_size;
}

// The grid's row that lies at row j of the patch, if this rank or another holds it there; or -1.
static int listed_row(const slice *s, int j) {
  const patch *local = &s->ctx->patch;
  const int ny = local->grid.ny, row = s->grid->nodes.is_periodic[1]
                                           ? (local->first_row + j + ny) % ny
                                           : local->first_row + j;
  return any_row_inside(s->ctx, j) == j && row >= 0 && row < ny ? row : -1;
}

// Returns their number. With no room for them yet, that is all.
static int list_cells(slice *s) {
  const int depth = s->ctx->patch.ghost_depth;
  int count = 0;
  for (int j = -depth; j < s->ctx->patch.rows + depth; j++) {
    const int row = listed_row(s, j), end = place_in_list(s->grid, 0, row + 1);
    s->starts[j + depth] = count;
    for (int n = place_in_list(s->grid, 0, row); n < end; n++) {
      if (s->grid->cells[n].area == 0)
        continue;
      if (s->cells) {
        s->cells[count] = s->grid->cells[n];
        s->cells[count].j = j;
      }
      count++;
    }
  }
  return s->starts[s->ctx->patch.rows + 2 * depth] = count;
}

// A ghost cell has the mark of the cell that it mirrors or repeats.
static void mark_row(const slice *s, int ghost_row, body_mark *marks) {
  const patch *local = &s->ctx->patch;
  const int depth = local->ghost_depth, nx = local->grid.nx, j = any_row_inside(s->ctx, ghost_row),
            row = listed_row(s, j);
  for (int i = 0; i < nx; i++)
    marks[i] =
        row >= 0 && count_solid_corners(&s->grid->nodes, i, row) > 0 ? SOLID_CELL : PLAIN_CELL;
  for (int n = s->starts[j + depth]; n < s->starts[j + depth + 1]; n++)
    marks[s->cells[n].i] = n + 1;
  for (int n = 1; n <= depth; n++) {
    marks[-n] = marks[column_inside(s->ctx, -n)];
    marks[nx - 1 + n] = marks[column_inside(s->ctx, nx - 1 + n)];
  }
}

static void take_in_row(block *extent, const body_mark *marks, int first, int end, int j) {
  while (first < end && marks[first] == PLAIN_CELL)
    first++;
  while (first < end && marks[end - 1] == PLAIN_CELL)
    end--;
  if (first == end)
    return;
  const block so_far = extent->width > 0 ? *extent : (block){first, j, 1, 1};
  const int west = least_int(first, so_far.i),
            east = end > so_far.i + so_far.width ? end : so_far.i + so_far.width;
  *extent = (block){west, so_far.j, east - west, j + 1 - so_far.j};
}

static void send_map(storage *store, const slice *s, report *r) {
  patch *local = &store->context.patch;
  const size_t stride = stride_of(store), depth = (size_t)local->ghost_depth,
               rows = (size_t)local->rows + 2 * depth;
  body_mark *map = device_array(store, NULL, rows * stride * sizeof *map),
            *row = allocate_or_fail(r, stride, sizeof *row);
  local->bodies.map = map ? map + depth * stride + lead_of(store) : NULL;
  for (size_t n = 0; n < rows && map && row; n++) {
    mark_row(s, (int)n - (int)depth, row + lead_of(store));
    take_in_row(&local->bodies.extent, row + lead_of(store), -(int)depth,
                local->grid.nx + (int)depth, (int)n - (int)depth);
    copy_bytes(store, map + n * stride, row, stride * sizeof *row);
  }
  free(row);
}

void attach_cut_cells(storage *store, const body_geometry *geometry, report *r) {
  patch *local = &store->context.patch;
  if (!store->context.model.has_bodies)
    return;
  slice s = {&store->context, &geometry->grid, NULL,
             allocate_or_fail(r, (size_t)(local->rows + 2 * local->ghost_depth) + 1, sizeof(int))};
  const size_t count = s.starts ? (size_t)list_cells(&s) : 0;
  s.cells = allocate_or_fail(r, count + 1, sizeof *s.cells);
  if (s.starts && s.cells) {
    list_cells(&s);
    local->bodies =
        (cut_cell_list){.cells = device_array(store, s.cells, count * sizeof *s.cells),
                        .row_starts = device_array(store, s.starts + local->ghost_depth,
                                                   ((size_t)local->rows + 1) * sizeof(int)),
                        .count = (int)count,
                        .work = device_array(store, NULL, count * CUT_CELL_WORK_BYTES),
                        .loads = device_array(store, NULL, count * sizeof(wall_load))};
    send_map(store, &s, r);
  }
  free(s.cells);
  free(s.starts);
}

void release_cut_cells(storage *store) {
  cut_cell_list *list = &store->context.patch.bodies;
  if (list->map)
    release_array(store, list->map - (size_t)store->context.patch.ghost_depth * stride_of(store) -
                             lead_of(store));
  release_array(store, list->cells);
  release_array(store, list->row_starts);
  release_array(store, list->work);
  release_array(store, list->loads);
  *list = (cut_cell_list){0};
}
