// The margins of a run that starts from a snapshot. Each cell takes the snapshot's gas at its
// centre, under the new run's regions.
#include <stdlib.h>
#include <string.h>

#include "boundary/side_states.h"
#include "margins.h"
#include "state/context.h"

// For each cell along an axis, the one of `old` that holds its centre, or else the last that way.
static int *match_cells(const mesh *new, const mesh *new_domain, const mesh *old,
                        const mesh *old_domain, int axis, report *r) {
  const side low = axis ? BOTTOM : LEFT;
  const int count = count_along(new_domain, axis);
  int *match = allocate_or_fail(r, (size_t)count_along(new, axis), sizeof *match);
  for (int n = 0; n < count && match; n++)
    match[new->margins[low] + n] =
        old->margins[low] + cell_holding(old_domain, axis, offset_along(new_domain, axis, n, 0));
  for (int end = 0; end < 2 && match; end++) {
    const int outward = end ? 1 : -1, edge = new->margins[low] + end *(count - 1),
              old_edge = old->margins[low] + end *(count_along(old_domain, axis) - 1);
    double reach = 0, old_reach = 0;
    for (int depth = 1, old_depth = 0; depth <= new->margins[low + end]; depth++) {
      const double size = size_along(new, axis, edge + outward * depth);
      while (old_reach < reach + size / 2 && old_depth < old->margins[low + end])
        old_reach += size_along(old, axis, old_edge + outward * ++old_depth);
      match[edge + outward * depth] = old_edge + outward * old_depth;
      reach += size;
    }
  }
  return match;
}

// Bit s: the cell lies beyond side s.
static unsigned sides_passed(const mesh *m, int i, int j) {
  return (unsigned)((i < m->margins[LEFT]) << LEFT | (i >= m->nx - m->margins[RIGHT]) << RIGHT |
                    (j < m->margins[BOTTOM]) << BOTTOM | (j >= m->ny - m->margins[TOP]) << TOP);
}

typedef struct {
  double *first; // field's value
  ptrdiff_t stride;
} stored_cell;

static stored_cell cell_in_margins(const margin_values *all, int i, int j) {
  const mesh *m = &all->grid;
  const side which = (side)__builtin_ctz(sides_passed(m, i, j));
  const tile shape = shape_of_margin(m, which);
  const int column = i - (which == LEFT    ? 0
                          : which == RIGHT ? m->nx - shape.width
                                           : m->margins[LEFT]),
            row = j - (which == TOP ? m->ny - shape.height : 0);
  return (stored_cell){all->of[which] + (size_t)row * (size_t)shape.width + (size_t)column,
                       (ptrdiff_t)shape.width * shape.height};
}

// Gases and tracers go by their names. The first gas takes what the others leave.
static void take_values(const problem *p, const problem *earlier, const mixed_primitive *w,
                        double state[POINT_VALUES]) {
  double had[POINT_VALUES] = {w->flow.density, w->flow.velocity_x, w->flow.velocity_y,
                              w->flow.pressure, 1};
  for (int k = has_gases(&earlier->mixture); k < scalar_count(&earlier->mixture); k++)
    had[value_of_scalar(&earlier->mixture, k)] = w->scalars[k];
  for (int v = FIRST_FRACTION + 1; v < FIRST_TRACER; v++)
    had[FIRST_FRACTION] -= had[v];
  for (int v = 0; v < POINT_VALUES; v++)
    for (int old = 0; old < POINT_VALUES && p->value_names[v]; old++)
      if (earlier->value_names[old] && strcmp(earlier->value_names[old], p->value_names[v]) == 0)
        state[v] = had[old];
  state[FIRST_FRACTION] = 1;
  for (int v = FIRST_FRACTION + 1; v < FIRST_TRACER; v++)
    state[FIRST_FRACTION] -= state[v];
}

static mixed_primitive under_regions(const problem *p, const problem *earlier,
                                     const mixed_primitive *w, points at) {
  point_states c;
  clear_states(&p->mixture, &c);
  if (p->initial.has_tube)
    apply_shock_tube(&p->mixture, &p->initial.tube, &at, &c);
  take_values(p, earlier, w, c.value[0]);
  for (int n = 0; n < p->initial.regions.compiled.count; n++)
    apply_region(&p->mixture, &p->program, p->initial.regions.compiled.first + n, &at, &c);
  return rounded_mixed_state(&p->mixture, c.value[0]);
}

// There the snapshot's cell at the centre may be solid, or beyond a wall.
static bool is_at_body(const cut_grid *g, int i, int j) {
  const span pieces = pieces_in_cell(g, i, j);
  return kind_of_cell(g, i, j) == SOLID_KIND ||
         (pieces.count > 0 && g->pieces[pieces.first].is_cut);
}

void inherit_margins(margin_values *own, const problem *p, const cut_grid *cuts,
                     const margin_values *old, const problem *earlier, report *r) {
  const mesh *m = &own->grid;
  const context now = context_of(p, (span){0, p->mesh.ny}),
                before = context_of(earlier, (span){0, earlier->mesh.ny});
  unsigned given = 0;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    given |= (unsigned)has_state_beyond(p, s) << s;
  int *columns = match_cells(m, &p->mesh, &old->grid, &earlier->mesh, 0, r),
      *rows = match_cells(m, &p->mesh, &old->grid, &earlier->mesh, 1, r);
  for (int j = 0; j < m->ny && columns && rows; j++)
    for (int i = 0; i < m->nx; i++) {
      const unsigned passed = sides_passed(m, i, j);
      if (!passed || passed & given || !sides_passed(&old->grid, columns[i], rows[j]) ||
          (p->bodies.count > 0 && is_at_body(cuts, i, j)))
        continue;
      const stored_cell from = cell_in_margins(old, columns[i], rows[j]),
                        to = cell_in_margins(own, i, j);
      mixed_conserved u = state_among(&earlier->mixture, from.first, from.stride);
      mixed_primitive w = to_mixed_primitive(&earlier->mixture, first_gas(&before), &u);
      w = under_regions(p, earlier, &w, (points){{cell_x(m, i, 0)}, cell_y(m, j, 0), 0, i, 0, j});
      u = to_mixed_conserved(&p->mixture, first_gas(&now), &w);
      if (speed_of_given(&now, &w) < INFINITY)
        put_among(&p->mixture, to.first, to.stride, &u);
    }
  free(columns);
  free(rows);
}
