// Finds the cells whose centres may not stand for a formula, and takes their means.
#include <stdlib.h>

#include "averaging.h"

// Every cell may do the least. Those that need more then share the grid's, up to the most for each.
enum { WORK_IN_GRID = 1 << 23, LEAST_WORK = 1 << 12, MOST_WORK = 1 << 18 };
enum { OUTLYING_SAMPLES = 8, CELLS_FOR_THREADS = 16 };

double cells_of(block cells) { return (double)cells.width * cells.height; }

static double mean_length(const mesh *m, int axis, int first, int count) {
  if (!m->axes[axis].is_stretched)
    return 1;
  return fmax((offset_along(m, axis, first + count - 1, 0.5) - offset_along(m, axis, first, -0.5)) /
                  (count * spacing_along(m, axis)),
              1);
}

static double mean_volume(const problem *p, block cells) {
  const mesh *m = &p->mesh;
  return mean_length(m, 0, cells.i, cells.width) * mean_length(m, 1, cells.j, cells.height) *
         (p->grid.geometry == AXISYMMETRIC
              ? cell_y(m, cells.j, 0) + cell_y(m, cells.j + cells.height - 1, 0)
              : 1);
}

// Of a block's cells, over that of the search's mean cell.
static double weight_of(const search *s, block cells) {
  return mean_volume(s->own.gas.problem, cells) / mean_volume(s->own.gas.problem, s->all);
}

double volume_of(const search *s, cell_mean c) {
  const cut_piece *cut =
      s->own.gas.geometry ? cut_piece_in(s->own.gas.geometry, c.i, c.j, c.rank) : NULL;
  return weight_of(s, (block){c.i, c.j, 1, 1}) * (cut ? cut->volume : 1);
}

double value_in_block(search *s, block cells, double across, double up) {
  const double x = across * cells.width, y = up * cells.height;
  s->own.gas.i = cells.i + (int)x;
  s->own.gas.j = cells.j + (int)y;
  return value_in_cell(&s->own, (double[]){x - (int)x - 0.5, y - (int)y - 0.5});
}

double sample_of(search *s, int n) {
  const int images = s->own.within.bound ? 8 : 1, point = n / images, image = n % images;
  double place[] = {fmod((point + 0.5) * 0.7548776662466927, 1),
                    fmod((point + 0.5) * 0.5698402909980532, 1)};
  for (int axis = 0; axis < 2; axis++)
    place[axis] = image >> axis & 1 ? 1 - place[axis] : place[axis];
  return value_in_block(s, s->all, place[image / 4], place[1 - image / 4]);
}

double sampled_level(search *s) {
  double sizes[SAMPLES], sum = 0;
  for (int n = 0; n < SAMPLES; n++) {
    const double size = size_at(&s->own, sample_of(s, n));
    const cell_mean at = {s->own.gas.i, s->own.gas.j};
    sizes[n] = isfinite(size) && !is_solid_at(&s->own, at.i, at.j) ? size * volume_of(s, at) : 0;
  }
  qsort(sizes, SAMPLES, sizeof *sizes, by_value);
  for (int n = 0; n < SAMPLES - OUTLYING_SAMPLES; n++)
    sum += sizes[n];
  return sum / SAMPLES;
}

double level_of_peak(search *s) {
  block cells = s->all;
  while (cells_of(cells) > 1) {
    double ceilings[2];
    for (int n = 0; n < 2; n++)
      ceilings[n] =
          size_in(&s->own, bound_in(&s->own, box_over_cells(&s->own.gas, half_of(cells, n))).range)
              .high;
    cells = half_of(cells, ceilings[1] > ceilings[0]);
  }
  if (is_solid_at(&s->own, cells.i, cells.j))
    return 0;
  s->own.ample = s->level;
  s->own.most_work = MOST_WORK;
  const cell_mean peak = take_mean(&s->own, cells.i, cells.j).mean;
  return isfinite(peak.value) ? size_at(&s->own, peak.value) * volume_of(s, peak) / cells_of(s->all)
                              : 0;
}

double difference_in(const search *s, block cells, variation v) {
  const problem *p = s->own.gas.problem;
  const double per_radius =
      p->grid.geometry == AXISYMMETRIC
          ? size_in_domain(&p->mesh, 1, cells.j) / cell_y(&p->mesh, cells.j, 0)
          : 0;
  return fmin(v.bend / 24 + v.slope[1] * per_radius / 12, v.range.high - v.range.low);
}

bool is_resolved(const search *s, block cells, double size) {
  formula_box box = box_over_cells(&s->own.gas, cells);
  box.abs_is_clip = true;
  const variation v = variation_in(&s->own, box, 1, 1);
  const double walls = s->own.gas.geometry ? s->own.gas.geometry->grid.count : 0;
  const double left = (v.slope[0] / cells.width + 2 * v.slope[1] / cells.height) / 12 +
                      (v.slope[0] + v.slope[1]) / 8 * walls / cells_of(cells);
  return !bound_in(&s->own, box).branching.edges && !v.range.may_be_nan &&
         v.bend / 24 <= RESOLVED * size && left <= TOLERANCE * size;
}

void add_candidate(search *s, int i, int j) {
  candidate *items = with_room_for_more(s->found.items, s->found.count, sizeof *items);
  s->own.gas.parts.is_out_of_memory |= !items;
  if (items) {
    s->found.items = items;
    items[s->found.count++] = (candidate){{i, j}};
  }
}

static bool is_cut_at(const averaging *a, int i, int j) {
  return a->gas.geometry && cut_piece_in(a->gas.geometry, i, j, 0);
}

void add_candidates(search *s, block cells) {
  const formula_box box = box_over_cells(&s->own.gas, cells);
  const box_value found = bound_in(&s->own, box);
  if (is_empty(found.range) || s->own.gas.parts.is_out_of_memory)
    return;
  const bool is_gas = !is_solid_at(&s->own, cells.i + cells.width / 2, cells.j + cells.height / 2);
  const double least = least_size(found.range);
  if (!found.branching.edges && !found.range.may_be_nan &&
      difference_in(s, cells, variation_in(&s->own, box, 1, 1)) <=
          TOLERANCE * fmax(least, s->level)) {
    s->total += is_gas ? least * cells_of(cells) * weight_of(s, cells) : 0;
    s->height = fmax(s->height, is_gas ? least : 0);
  } else if (cells_of(cells) > 1) {
    add_candidates(s, half_of(cells, 0));
    add_candidates(s, half_of(cells, 1));
  } else if (is_gas && !is_cut_at(&s->own, cells.i, cells.j)) {
    add_candidate(s, cells.i, cells.j);
  }
}

void add_cut_cells(search *s) {
  const cut_grid *grid = &s->own.gas.geometry->grid;
  const int *first = s->own.gas.geometry->first;
  const mesh *m = &s->own.gas.problem->mesh;
  for (const cut_piece *c = grid->pieces; c < grid->pieces + grid->count; c++)
    if (c->is_cut && c->rank == 0 && (unsigned)(c->i - first[0]) < (unsigned)m->nx &&
        (unsigned)(c->j - first[1]) < (unsigned)m->ny)
      add_candidate(s, c->i - first[0], c->j - first[1]);
}

static void take_unsettled_means(search *s, int threads) {
  bool had_memory = true;
  candidate *const items = s->found.items;
  const int count = s->found.count;
#pragma omp parallel num_threads(threads) if (count > CELLS_FOR_THREADS) reduction(&& : had_memory)
  {
    averaging a = s->own;
    a.gas.parts = (cell_parts){0};
#pragma omp for schedule(dynamic, 4)
    for (int n = 0; n < count; n++)
      if (!items[n].is_settled)
        items[n] = take_mean(&a, items[n].mean.i, items[n].mean.j);
    had_memory = !a.gas.parts.is_out_of_memory;
    free_parts(&a.gas.parts);
  }
  s->own.gas.parts.is_out_of_memory |= !had_memory;
}

int work_for_each(int cells) {
  return cells > WORK_IN_GRID / LEAST_WORK ? LEAST_WORK
                                           : least_int(WORK_IN_GRID / (cells + !cells), MOST_WORK);
}

void take_means(search *s, int threads) {
  s->own.ample = fmax(s->total, s->level * cells_of(s->all)) / (s->found.count + 1);
  s->own.most_work = LEAST_WORK;
  take_unsettled_means(s, threads);
  int unsettled = 0;
  for (int n = 0; n < s->found.count; n++)
    unsettled += !s->found.items[n].is_settled;
  s->own.most_work = unsettled > 0 ? work_for_each(unsettled) : 0;
  if (s->own.most_work > LEAST_WORK)
    take_unsettled_means(s, threads);
}
