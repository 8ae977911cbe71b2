#include "crossed_cells.h"

#include <stdlib.h>
#include <string.h>

#include "fields/initial_condition.h"

enum { BAND_ROWS = 256, CELLS_FOR_THREADS = 16 };

static bool add_cell(crossed_list *list, int i, int j, int rank) {
  crossed_cell *items = with_room_for_more(list->items, list->count, sizeof *items);
  if (items) {
    list->items = items;
    items[list->count++] = (crossed_cell){i, j, rank};
  }
  return items != NULL;
}

static int by_place(const void *first, const void *second) {
  const crossed_cell *a = first, *b = second;
  return a->j != b->j ? a->j - b->j : a->i != b->i ? a->i - b->i : a->rank - b->rank;
}

// Those that an edge may cross, by halving each block that one may. Returns false for lack of
// memory.
static bool add_candidates(const sharing *s, block cells, crossed_list *list) {
  if (!may_be_crossed(s, cells))
    return true;
  if (cells_in(cells) == 1)
    return add_cell(list, cells.i, cells.j, 0);
  return add_candidates(s, half_of(cells, 0), list) && add_candidates(s, half_of(cells, 1), list);
}

// Those, and the block's narrow cells, with each of their pieces once.
static bool add_with_narrow(const sharing *s, const narrow_list *narrow, block cells,
                            crossed_list *list) {
  const int first = list->count;
  if (!add_candidates(s, cells, list))
    return false;
  const size_t count = (size_t)(list->count - first);
  if (count > 0)
    qsort(list->items + first, count, sizeof *list->items, by_place);
  for (int n = 0; n < narrow->count; n++) {
    const int i = narrow->items[n].i, j = narrow->items[n].j;
    if (i < cells.i || i >= cells.i + cells.width || j < cells.j || j >= cells.j + cells.height ||
        (count > 0 &&
         bsearch(&(crossed_cell){i, j}, list->items + first, count, sizeof *list->items, by_place)))
      continue;
    if (!add_cell(list, i, j, 0))
      return false;
  }
  for (int n = first, end = list->count; n < end; n++) {
    const int i = list->items[n].i, j = list->items[n].j;
    for (int rank = 1; rank < count_of_pieces(s->gas.geometry, i, j); rank++)
      if (!add_cell(list, i, j, rank))
        return false;
  }
  return true;
}

// Each row's stretch of the planes is fetched whole, since a GPU charges by the copy.
static void read_file_values(storage *store, const problem *p, crossed_cell *cells, int count,
                             report *r) {
  const gas_mixture *m = &p->mixture;
  double *row = allocate_or_fail(r, (size_t)p->mesh.nx, sizeof *row);
  qsort(cells, (size_t)count, sizeof *cells, by_place);
  for (int first = 0, end = 0; row && first < count; first = end) {
    while (end < count && cells[end].j == cells[first].j)
      end++;
    const block stretch = {cells[first].i, cells[first].j - store->context.patch.first_row,
                           cells[end - 1].i - cells[first].i + 1, 1};
    for (int k = -STATE_SIZE; k < scalar_count(m); k++) {
      const int v = k < 0 ? k + STATE_SIZE : value_of_scalar(m, k);
      if (gives(p->initial.not_in_file, v))
        continue;
      fetch_line(store, k < 0 ? (int)primitive_fields[v] : scalar_field(k) + 1, stretch, row);
      for (int n = first; n < end; n++)
        cells[n].state[v] = row[cells[n].i - stretch.i];
    }
  }
  free(row);
}

// Marks those that prove not to be crossed with a negative column.
static bool mix_cells(const problem *p, const body_geometry *geometry, const narrow_list *narrow,
                      crossed_cell *cells, int count, int threads) {
  bool had_memory = true;
#pragma omp parallel num_threads(threads) if (count > CELLS_FOR_THREADS) reduction(&& : had_memory)
  {
    sharing s;
    const bool is_open = open_sharing(&s, p, geometry);
#pragma omp for schedule(dynamic)
    for (int n = 0; n < count; n++)
      cells[n].i = is_open && mix_cell(&s, narrow, &cells[n]) ? cells[n].i : UNSET;
    had_memory = close_sharing(&s);
  }
  return had_memory;
}

static void find_in_band(storage *store, const sharing *s, const narrow_list *narrow, block band,
                         int threads, crossed_list *list, report *r) {
  const problem *p = s->gas.problem;
  const int first = list->count;
  if (!add_with_narrow(s, narrow, band, list))
    lack_memory_for_shares(r);
  const int count = list->count - first;
  if (count == 0 || !is_clean(r))
    return;
  crossed_cell *cells = list->items + first;
  for (crossed_cell *c = cells; c < cells + count; c++) {
    point_states base;
    base_of_cell(p, s->gas.geometry, c->i, c->j, c->rank, &base);
    memcpy(c->state, base.value[0], sizeof c->state);
  }
  if (p->initial.base == BASE_PLANES)
    read_file_values(store, p, cells, count, r);
  if (!mix_cells(p, s->gas.geometry, narrow, cells, count, threads))
    lack_memory_for_shares(r);
  list->count = first;
  for (const crossed_cell *c = cells; c < cells + count; c++)
    if (c->i >= 0)
      list->items[list->count++] = *c;
}

void find_crossed_cells(storage *store, const problem *p, const body_geometry *geometry,
                        const narrow_list *narrow, block cells, int threads, crossed_list *list,
                        report *r) {
  sharing s;
  if (!takes_shares(p))
    return;
  const bool is_open = open_sharing(&s, p, geometry);
  const int first = store->context.patch.first_row + cells.j;
  for (int j = 0; j < cells.height && is_open && is_clean(r); j += BAND_ROWS)
    find_in_band(store, &s, narrow,
                 (block){cells.i, first + j, cells.width, least_int(BAND_ROWS, cells.height - j)},
                 threads, list, r);
  if (!close_sharing(&s))
    lack_memory_for_shares(r);
}

void store_crossed_list(storage *store, crossed_list *list, report *r) {
  if (list->count > 0 && is_clean(r)) {
    const crossed_cell *on_device =
        device_array(store, list->items, (size_t)list->count * sizeof *on_device);
    if (on_device)
      launch(store, JOB(store_crossed_cells, items(list->count), on_device));
    finish_device(store, r);
    release_array(store, on_device);
  }
  free(list->items);
  *list = (crossed_list){0};
}
