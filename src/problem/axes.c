// A *margin* is the world beyond an open side: hidden cells that grow outward, and are stepped like
// any others. Waves fade as the cells outgrow them, and nothing comes back from the far end in
// time.
#include "axes.h"

#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"

static const double MARGIN_REACH = 100;   // times the domain's longer side
static const double MARGIN_GROWTH = 1.25; // 1.1 halves the reflections, but doubles the cells

// Margins that only a state set through the library could need are kept up to this size.
static const double MANY_IDLE_CELLS = 4e6;

static bool has_gravity_along(const problem *p, int axis) {
  const span code = p->gravity[axis].code;
  return code.count > 1 ||
         (code.count == 1 && (p->program.code[code.first].operand != OPERAND_CONSTANT ||
                              p->program.code[code.first].constant != 0));
}

// An atmosphere would thin out to nothing, and a far state that changes is no state to start in.
static bool takes_margin(const problem *p, side which) {
  const region_list *own = &p->boundary[which];
  const compiled_region *segment =
      own->compiled.count == 1 ? &p->program.regions[own->compiled.first] : NULL;
  const bool is_open =
      own->kind == SIDE_OPEN ||
      (segment && (segment->kind == SIDE_OPEN || segment->kind == SIDE_OPEN_TO_STATE) &&
       segment->where.count == 0 && !is_timed_side(p, which));
  return is_open && count_along(&p->mesh, (int)which / 2) > 1 &&
         !has_gravity_along(p, (int)which / 2) &&
         !(which == BOTTOM && p->grid.geometry == AXISYMMETRIC);
}

typedef struct {
  const double *edges; // or NULL
  int count, margins[2];
  double least;
  bool is_periodic;
} axis_plan;

static double length_of_cell(const axis_plan *a, int n) {
  const int first = -a->margins[0], end = a->count + a->margins[1];
  if (n < first || n >= end)
    return length_of_cell(a, a->is_periodic ? (n % a->count + a->count) % a->count
                                            : 2 * (n < first ? first : end) - 1 - n);
  const int inside = clamped(n, a->count);
  double length = a->edges ? (a->edges[inside + 1] - a->edges[inside]) / a->least : 1;
  for (int k = 0; k < abs(n - inside); k++)
    length *= MARGIN_GROWTH;
  return length;
}

// The size is over the domain's longer side. The number is even, so that pairs of cells stay
// aligned in memory.
static int cells_in_margin(double edge_size) {
  int count = 0;
  for (double size = edge_size, reached = 0; reached < MARGIN_REACH || count % 2; count++)
    reached += size *= MARGIN_GROWTH;
  return count;
}

static axis_table table_of(const axis_plan *a, memory_pool *pool) {
  axis_table t = {NULL, -a->margins[0] - CELLS_PAST_ENDS,
                  a->count + a->margins[1] - 1 + CELLS_PAST_ENDS,
                  a->edges ? 0 : greatest_int(a->count - 3, 0), a->edges != NULL};
  const int last = t.last - t.skipped;
  axis_cell *cells =
      (axis_cell *)pool_allocate(pool, (size_t)(last + 1 - t.first) * sizeof *cells) - t.first;
  for (int k = t.first; k <= last; k++) {
    const int n = k > 1 ? k + t.skipped : k;
    const double length = length_of_cell(a, n);
    t.longest = n >= 0 && n < a->count ? fmax(t.longest, length) : t.longest;
    cells[k].length = in_any_precision(length);
    cells[k].weight = in_any_precision(1 / length);
    cells[k].face_weight = in_any_precision(2 / (length + length_of_cell(a, n + 1)));
  }
  cells[0].lag = 0.5 * (cells[0].length.in_double - 1);
  cells[0].edge = a->edges ? a->edges[0] : 0;
  for (int k = 1; k <= last; k++) {
    const double before = cells[k - 1].length.in_double;
    cells[k].lag = cells[k - 1].lag + (0.5 * (before + cells[k].length.in_double) - 1);
    cells[k].edge = a->edges && k <= a->count ? a->edges[k] : cells[k - 1].edge + before * a->least;
  }
  for (int k = -1; k >= t.first; k--) {
    const double own = cells[k].length.in_double;
    cells[k].lag = cells[k + 1].lag - (0.5 * (own + cells[k + 1].length.in_double) - 1);
    cells[k].edge = cells[k + 1].edge - own * a->least;
  }
  t.cells = cells;
  return t;
}

static bool varies_along(const problem *p, const formula *f, int axis) {
  return uses_operand(p, f->code, axis ? OPERAND_Y : OPERAND_X) ||
         uses_operand(p, f->code, OPERAND_RANDOM);
}

static bool any_varies_along(const problem *p, const region_list *list, int axis) {
  bool varies = false;
  for (int n = 0; n < list->compiled.count; n++) {
    varies |= varies_along(p, &list->items[n].where, axis);
    for (int v = 0; v < GIVEN_VALUES; v++)
      varies |= varies_along(p, &list->items[n].value[v], axis);
  }
  return varies;
}

static bool starts_uniform_along(const problem *p, int axis) {
  return !p->initial.file && !any_varies_along(p, &p->initial.regions, axis) &&
         !(p->initial.has_tube &&
           (axis ? p->initial.tube.normal_y : p->initial.tube.normal_x) != 0);
}

static void drop_margins(mesh *m, int axis) {
  m->axes[axis].first += margin_of(m, axis ? BOTTOM : LEFT);
  m->axes[axis].last -= margin_of(m, axis ? TOP : RIGHT);
}

void lay_out_axes(problem *p, memory_pool *pool) {
  const double longer_side = fmax(p->mesh.nx > 1 ? p->grid.x[1] - p->grid.x[0] : 0,
                                  p->mesh.ny > 1 ? p->grid.y[1] - p->grid.y[0] : 0);
  for (int axis = 0; axis < 2; axis++) {
    const side low = axis ? BOTTOM : LEFT;
    axis_plan a = {p->grid.edges[axis],
                   count_along(&p->mesh, axis),
                   {0, 0},
                   spacing_along(&p->mesh, axis),
                   p->boundary[low].kind == SIDE_PERIODIC};
    for (int end = 0; end < 2; end++)
      if (takes_margin(p, low + end))
        a.margins[end] =
            cells_in_margin(length_of_cell(&a, end * (a.count - 1)) * a.least / longer_side);
    if (a.edges || a.margins[0] + a.margins[1] > 0)
      p->mesh.axes[axis] = table_of(&a, pool);
  }
  for (int axis = 0; axis < 2; axis++) {
    const mesh whole = mesh_with_margins(p->mesh, 1U << axis);
    const double cells = (double)p->mesh.nx * p->mesh.ny,
                 hidden = (double)whole.nx * whole.ny - cells;
    p->grid.lacks_margins[axis] = hidden > fmax(cells, MANY_IDLE_CELLS) &&
                                  may_spare_margins(p, axis) && starts_uniform_along(p, axis);
    if (p->grid.lacks_margins[axis])
      drop_margins(&p->mesh, axis);
  }
}

mesh mesh_with_margins(mesh m, unsigned axes) {
  const mesh domain = m;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    m.margins[s] = axes >> s / 2 & 1 ? margin_of(&domain, s) : 0;
    *(s < BOTTOM ? &m.nx : &m.ny) += m.margins[s];
  }
  return m;
}

problem problem_with_margins(const problem *p) {
  problem whole = *p;
  whole.mesh = mesh_with_margins(p->mesh, BOTH_AXES);
  return whole;
}

problem problem_without_margins(const problem *p) {
  problem bare = *p;
  for (int axis = 0; axis < 2; axis++)
    drop_margins(&bare.mesh, axis);
  return bare;
}

bool may_spare_margins(const problem *p, int axis) {
  bool varies = p->bodies.count > 0 || p->solver.has_local_steps ||
                (axis == 1 && p->grid.geometry == AXISYMMETRIC) ||
                varies_along(p, &p->gravity[!axis], axis);
  for (int v = 0; v < POINT_VALUES; v++)
    varies |= varies_along(p, &p->sources[v], axis);
  for (int n = 0; n < p->mixture.gases; n++)
    varies |= varies_along(p, &settings_of_gas(p, n)->viscosity, axis);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    varies |=
        any_varies_along(p, &p->boundary[s], axis) ||
        ((int)s / 2 == axis ? !has_margin(p, s) || has_state_beyond(p, s) : side_has_fluxes(p, s));
  return !varies;
}

double edge_of_domain(const problem *p, int axis, int n) {
  const double *range = axis ? p->grid.y : p->grid.x;
  const int count = count_along(&p->mesh, axis);
  return n == 0 || n == count  ? range[n > 0]
         : p->grid.edges[axis] ? centre_along(&p->mesh, axis) + p->grid.edges[axis][n]
                               : range[0] + n * ((range[1] - range[0]) / count);
}
