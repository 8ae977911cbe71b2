// A mean differs from the centre's value by (f_xx + f_yy) / 24, in units of the cell. Over a smooth
// profile those differences cancel, so taking the means of only its worst cells is worse than
// taking none. A formula therefore lists every cell that differs by TOLERANCE, or else none at all:
// none if no edge crosses it, no cell differs by much, and the differences do cancel.
#include "cell_means.h"

#include <stdlib.h>

// Keeps the candidates that are to be listed.
static void choose_means(search *s) {
  double worst = 0, net = 0;
  bool needs_means = false;
  int kept = 0;
  for (int n = 0; n < s->found.count; n++) {
    const candidate c = s->found.items[n];
    const double difference = c.mean.value - c.centre, size = fabs(c.mean.value);
    needs_means |= c.is_crossed || !isfinite(difference);
    worst = fmax(worst, fabs(difference));
    net += difference * volume_of(s, c.mean);
    s->total += size * volume_of(s, c.mean);
    s->height = fmax(s->height, size);
    if (c.is_crossed || !isfinite(difference) ||
        fabs(difference) > TOLERANCE * fmax(size, s->level))
      s->found.items[kept++] = c;
  }
  needs_means |= worst > RESOLVED * s->height ||
                 fabs(net) > TOLERANCE * fmax(s->total, s->level * cells_of(s->all));
  s->found.count = needs_means ? kept : 0;
}

static int by_place(const void *first, const void *second) {
  const cell_mean *a = first, *b = second;
  return a->j != b->j ? a->j - b->j : a->i - b->i;
}

static bool add_mean(mean_list *list, cell_mean mean) {
  cell_mean *items = with_room_for_more(list->items, list->count, sizeof *items);
  if (items) {
    list->items = items;
    items[list->count++] = mean;
  }
  return items != NULL;
}

// Those of the block's cells that each stands for. Returns false for lack of memory.
static bool list_means(const search *s, block cells, mean_list *list) {
  for (int n = 0; n < s->found.count; n++) {
    const cell_mean c = s->found.items[n].mean;
    const block same = {s->all.width > 1 ? c.i : cells.i, s->all.height > 1 ? c.j : cells.j,
                        s->all.width > 1 ? 1 : cells.width, s->all.height > 1 ? 1 : cells.height};
    if (same.i < cells.i || same.i >= cells.i + cells.width || same.j < cells.j ||
        same.j >= cells.j + cells.height ||
        (s->own.gas.geometry && count_of_pieces(s->own.gas.geometry, c.i, c.j) > 1))
      continue;
    for (int k = 0; k < same.width * same.height; k++)
      if (!add_mean(list, (cell_mean){same.i + k % same.width, same.j + k / same.width, c.value}))
        return false;
  }
  return true;
}

// Each piece of a split cell has a value of its own, whatever the formula.
static bool list_split_pieces(search *s, mean_list *list) {
  const cut_grid *g = s->own.gas.geometry ? &s->own.gas.geometry->grid : &(cut_grid){0};
  s->own.ample = s->level;
  s->own.most_work = work_for_each(g->split_count);
  for (const cut_piece *piece = g->pieces; g->split_count > 0 && piece < g->pieces + g->count;
       piece++) {
    s->own.gas.rank = piece->rank;
    if (piece->count > 1 && !add_mean(list, take_mean(&s->own, piece->i, piece->j).mean))
      return false;
  }
  return true;
}

static void search_grid(search *s, int threads) {
  s->level = sampled_level(s);
  if (is_resolved(s, s->all, s->level))
    return;
  s->level = fmax(s->level, level_of_peak(s));
  add_candidates(s, s->all);
  if (s->own.gas.geometry)
    add_cut_cells(s);
  take_means(s, threads);
  choose_means(s);
}

void find_cell_means(const problem *p, const body_geometry *geometry, span code, block cells,
                     int threads, mean_list *list, report *r) {
  *list = (mean_list){0};
  const bool along_x = uses_operand(p, code, OPERAND_X), along_y = uses_operand(p, code, OPERAND_Y);
  geometry = geometry && geometry->pool ? geometry : NULL;
  const bool cells_differ = geometry || uses_operand(p, code, OPERAND_RANDOM);
  search s = {
      {{p, geometry, look_at_formula, finest_part(&p->mesh)}, code, .bits.formulas = &p->program},
      {0, 0, along_x || cells_differ ? p->mesh.nx : 1, along_y || cells_differ ? p->mesh.ny : 1}};
  if (along_x || along_y)
    search_grid(&s, threads);
  if (!list_means(&s, cells, list) || !list_split_pieces(&s, list) ||
      s.own.gas.parts.is_out_of_memory)
    fail(r, "cannot allocate memory for the means of a formula over its cells");
  free(s.found.items);
  free_parts(&s.own.gas.parts);
  if (list->count > 0)
    qsort(list->items, (size_t)list->count, sizeof *list->items, by_place);
}
