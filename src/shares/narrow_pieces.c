// An initial region keeps more of its centres than a source does: each of its pieces is judged
// alone, and only by the sum of its cells' differences from their means.
#include <stdlib.h>

#include "averaging.h"

static const double NARROW = 3.7e-3; // of a piece's integral, for the sum of its differences
enum { RECENT_TALLIES = 4 };

// Its commonest value but 0, if it has that over a tenth of the grid.
static double background_of(search *s) {
  double values[SAMPLES], found = 0;
  int count = 0, most = SAMPLES / 10;
  for (int n = 0; n < SAMPLES; n++)
    count += isfinite(values[count] = sample_of(s, n)) && values[count] != 0;
  qsort(values, (size_t)count, sizeof *values, by_value);
  for (int first = 0; first + most < count; first++)
    for (; first + most < count && values[first + most] == values[first]; most++)
      found = values[first];
  return found;
}

// Neighbours are mostly of the same few pieces, which keeps the list short.
static void add_tally(search *s, tally next) {
  for (int n = s->tallies.count; n-- > 0 && n >= s->tallies.count - RECENT_TALLIES;)
    if (s->tallies.items[n].branch == next.branch) {
      s->tallies.items[n].total += next.total;
      s->tallies.items[n].net += next.net;
      return;
    }
  tally *items = with_room_for_more(s->tallies.items, s->tallies.count, sizeof *items);
  s->own.gas.parts.is_out_of_memory |= !items;
  if (items) {
    s->tallies.items = items;
    items[s->tallies.count++] = next;
  }
}

// Of a block with no narrow profile, by Gauss's two points along each side.
static double amount_in(search *s, block cells) {
  const double nodes[] = {0.21132486540518713, 0.7886751345948129};
  double sum = 0;
  for (int n = 0; n < 4; n++) {
    const double size = size_at(&s->own, value_in_block(s, cells, nodes[n % 2], nodes[n / 2]));
    const cell_mean at = {s->own.gas.i, s->own.gas.j};
    sum += isfinite(size) && !is_solid_at(&s->own, at.i, at.j) ? size * volume_of(s, at) : 0;
  }
  return sum / 4 * cells_of(cells);
}

// Tallies a cell whose samples show it to be crossed, and returns whether they do. That spares the
// cost of its parts. The points are Lobatto's, moved in from an edge that may run along a face.
static bool tally_if_crossed(search *s, int i, int j) {
  const double nodes[] = {-0.499, -0.2236, 0.2236, 0.499}, twelfths[] = {1, 5, 5, 1};
  averaging *a = &s->own;
  tally samples[16];
  bool is_crossed = false;
  a->gas.i = i;
  a->gas.j = j;
  for (int n = 0; n < 16; n++) {
    const box_value found = bound_in(a, box_at(a, (double[]){nodes[n % 4], nodes[n / 4]}));
    const double size = size_at(a, found.range.low) * twelfths[n % 4] * twelfths[n / 4] / 144;
    samples[n] = (tally){found.branching.branch,
                         isfinite(size) ? size * volume_of(s, (cell_mean){i, j}) : 0};
    is_crossed |= samples[n].branch != samples[0].branch;
  }
  for (int n = 0; n < 16 && is_crossed; n++)
    add_tally(s, samples[n]);
  return is_crossed;
}

// Whether every cell that proves uncrossed differs by little. An `abs` may still kink it.
static bool differs_little(const search *s, block cells, variation v, double size) {
  const double kink = v.edges ? (v.slope[0] + v.slope[1]) / 4 : 0;
  return difference_in(s, cells, v) + kink <= TOLERANCE * size;
}

// Whether it has too many steps in a cell for them to be edges.
static bool is_noise(const search *s, formula_box box, variation v) {
  box.abs_is_clip = true;
  return v.edges && v.slope[0] + v.slope[1] > 0.5 * MOST_STEPS * (v.range.high - v.range.low) &&
         !bound_in(&s->own, box).branching.edges;
}

// An odd block's middle row and column are parts of their own, so that mirrored cells are always
// in mirrored blocks.
static block ninth_of(block cells, int n) {
  const int wide = cells.width / 2, high = cells.height / 2;
  const int x[] = {0, wide, cells.width - wide, cells.width},
            y[] = {0, high, cells.height - high, cells.height};
  return (block){cells.i + x[n % 3], cells.j + y[n / 3], x[n % 3 + 1] - x[n % 3],
                 y[n / 3 + 1] - y[n / 3]};
}

// Tallies the blocks whose centres are right, and makes candidates of the other cells.
static void survey_pieces(search *s, block cells) {
  const formula_box box = box_over_cells(&s->own.gas, cells);
  const box_value found = bound_in(&s->own, box);
  if (is_fixed(found.range) || s->own.gas.parts.is_out_of_memory)
    return;
  const variation v = variation_in(&s->own, box, 1, 1);
  const double size = fmax(size_in(&s->own, found.range).low, s->level);
  const bool is_right = differs_little(s, cells, v, size);
  if (!found.branching.edges && (is_right || is_resolved(s, cells, size))) {
    add_tally(s, (tally){found.branching.branch, amount_in(s, cells)});
  } else if (cells_of(cells) > 1) {
    for (int n = 0; n < 9; n++)
      if (cells_of(ninth_of(cells, n)) > 0)
        survey_pieces(s, ninth_of(cells, n));
  } else if (!is_right && !is_solid_at(&s->own, cells.i, cells.j) && !is_noise(s, box, v) &&
             !(found.branching.edges && tally_if_crossed(s, cells.i, cells.j))) {
    add_candidate(s, cells.i, cells.j);
  }
}

static int by_branch(const void *first, const void *second) {
  const tally *a = first, *b = second;
  return (a->branch > b->branch) - (a->branch < b->branch);
}

// Leaves one tally for each piece, in order.
static void sum_tallies(search *s) {
  for (const candidate *c = s->found.items; c < s->found.items + s->found.count; c++)
    if (!c->is_crossed)
      add_tally(s, (tally){c->branch, size_at(&s->own, c->mean.value) * volume_of(s, c->mean),
                           (c->mean.value - c->centre) * volume_of(s, c->mean)});
  tally *items = s->tallies.items;
  if (!items)
    return;
  qsort(items, (size_t)s->tallies.count, sizeof *items, by_branch);
  int last = 0;
  for (int n = 1; n < s->tallies.count; n++) {
    if (items[n].branch != items[last].branch) {
      items[++last] = items[n];
    } else {
      items[last].total += items[n].total;
      items[last].net += items[n].net;
    }
  }
  s->tallies.count = last + 1;
}

static bool is_narrow(const search *s, const candidate *c) {
  if (c->is_crossed)
    return false;
  const tally *piece = bsearch(&(tally){c->branch}, s->tallies.items, (size_t)s->tallies.count,
                               sizeof *piece, by_branch);
  return fabs(piece->net) > NARROW * piece->total;
}

bool find_narrow_cells(const problem *p, const body_geometry *geometry, span code, extent within,
                       int threads, mean_list *list) {
  search s = {{{p, geometry->pool ? geometry : NULL, look_at_formula, finest_part(&p->mesh)},
               code,
               within,
               .bits.formulas = &p->program},
              {0, 0, p->mesh.nx, p->mesh.ny}};
  *list = (mean_list){0};
  const formula_box box = box_over_cells(&s.own.gas, s.all);
  if (!bound_in(&s.own, box).branching.edges ||
      differs_little(&s, s.all, variation_in(&s.own, box, 1, 1), 0))
    return true;
  s.own.background = background_of(&s);
  // Rounded, since the peaks that are found for two mirrored regions may differ a little.
  s.level = sampled_level(&s);
  const uint64_t eighth_exponents = 0x7f8ULL << 52;
  s.level = fmax(s.level, from_bits(bits_of(level_of_peak(&s)) & eighth_exponents));
  survey_pieces(&s, s.all);
  take_means(&s, threads);
  sum_tallies(&s);
  list->items = malloc((size_t)(s.found.count + 1) * sizeof *list->items);
  const bool had_memory = list->items && !s.own.gas.parts.is_out_of_memory;
  for (int n = 0; n < s.found.count && had_memory; n++)
    if (is_narrow(&s, &s.found.items[n]))
      list->items[list->count++] = s.found.items[n].mean;
  free(s.found.items);
  free(s.tallies.items);
  free_parts(&s.own.gas.parts);
  return had_memory;
}
