#include "nodes.h"

#include <math.h>
#include <stdlib.h>

// A node's flags. An edge is lost if a body crosses it between two nodes of gas. A node that is
// made solid has its body's number in the upper byte.
enum { SOLID = 1, LOST_ALONG_X = 2, LOST_ALONG_Y = 4 };

static const double LEAST_LENGTH = 1e-12, LEAST_TAPER = 1.0 / 32;

static uint16_t *flags_at(const node_grid *g, int i, int j) {
  return &g->flags[(size_t)j * ((size_t)g->cells[0] + 1) + (size_t)i];
}

bool is_solid_node(const node_grid *g, int i, int j) { return *flags_at(g, i, j) & SOLID; }

int count_solid_corners(const node_grid *g, int i, int j) {
  return is_solid_node(g, i, j) + is_solid_node(g, i + 1, j) + is_solid_node(g, i, j + 1) +
         is_solid_node(g, i + 1, j + 1);
}

int next_mixed_cell(const node_grid *g, int i, int j) {
  while (i < g->cells[0] && count_solid_corners(g, i, j) % 4 == 0)
    i++;
  return i;
}

// A node on a periodic side is also the one on the other.
static int twin(const node_grid *g, int axis, int n) {
  return g->is_periodic[axis] && n % g->cells[axis] == 0 ? g->cells[axis] - n : n;
}

static void change_flags(node_grid *g, int i, int j, unsigned added, unsigned removed) {
  for (int n = 0; n < 4; n++) {
    uint16_t *flags = flags_at(g, n % 2 ? twin(g, 0, i) : i, n / 2 ? twin(g, 1, j) : j);
    *flags = (uint16_t)((*flags | added) & ~removed);
  }
}

void note_coarse_place(coarse_place *p, int body, double x, double y, double width) {
  if (p->count == 0 || width > p->width)
    *p = (coarse_place){p->count, body, x, y, width};
  p->count++;
}

static double in_cells(const shapes *all, int axis, double place) {
  const double size = axis ? all->problem->mesh.dy : all->problem->mesh.dx;
  const double cells = (place - domain_along(all->problem, axis)[0]) / size;
  return fabs(cells - round(cells)) < 4 * all->tolerance[axis] / size ? round(cells) : cells;
}

static void trace_line(node_grid *g, const shapes *all, int axis, int line) {
  const double *range = domain_along(all->problem, !axis),
               size = axis ? all->problem->mesh.dx : all->problem->mesh.dy;
  interval_list *list = &g->lines[axis][line];
  for (int body = 0; body < all->problem->bodies.count; body++) {
    const int first = list->count;
    add_intervals(all, body, axis, range[0] + line * size, list);
    if (twin(g, !axis, line) != line)
      add_intervals(all, body, axis, range[0] + twin(g, !axis, line) * size, list);
    for (int n = first; n < list->count; n++) {
      solid_interval *s = &list->items[n];
      s->from = in_cells(all, axis, s->from);
      s->to = in_cells(all, axis, s->to);
      g->meets_a_line[body] |= s->to >= 0 && s->from <= g->cells[axis];
      g->holds_a_node[body] |= ceil(fmax(s->from, 0)) <= fmin(s->to, g->cells[axis]);
    }
  }
  join_intervals(list);
  for (int n = 0; n < list->count; n++) {
    const double from = ceil(fmax(list->items[n].from, 0)),
                 to = floor(fmin(list->items[n].to, g->cells[axis]));
    if (from > to)
      continue;
    const int first = (int)from, last = (int)to;
    for (int i = first; i < last && axis == 0; i++)
      *flags_at(g, i, line) |= SOLID;
    change_flags(g, axis ? line : first, axis ? first : line, SOLID, 0);
    change_flags(g, axis ? line : last, axis ? last : line, SOLID, 0);
  }
}

typedef struct {
  int axis, i, j;
} grid_edge;

// The solid on an edge, from its first point to its last, as shares of the edge; or with `from`
// above `to`.
static solid_interval solid_on(const node_grid *g, grid_edge e) {
  const interval_list *list = &g->lines[e.axis][e.axis ? e.i : e.j];
  const int start = e.axis ? e.j : e.i;
  int low = 0;
  for (int high = list->count; low < high;) {
    const int middle = (low + high) / 2;
    if (list->items[middle].to < start)
      low = middle + 1;
    else
      high = middle;
  }
  solid_interval all = {1, 0, UNSET, UNSET};
  for (int n = low; n < list->count && list->items[n].from <= start + 1; n++) {
    const solid_interval *s = &list->items[n];
    all = (solid_interval){n == low ? s->from - start : all.from, s->to - start,
                           n == low ? s->from_body : all.from_body, s->to_body};
  }
  return all;
}

double open_length(const node_grid *g, int axis, int i, int j, int *body) {
  const solid_interval solid = solid_on(g, (grid_edge){axis, i, j});
  const bool starts_solid = is_solid_node(g, i, j);
  *body = starts_solid ? solid.to_body : solid.from_body;
  if (*body == UNSET)
    *body = *flags_at(g, i + (!starts_solid && !axis), j + (!starts_solid && axis)) >> 8;
  return fmin(fmax(starts_solid ? 1 - solid.to : solid.from, LEAST_LENGTH), 1);
}

static bool is_lost(const node_grid *g, grid_edge e) {
  return *flags_at(g, e.i, e.j) & (LOST_ALONG_X << e.axis);
}

static double width_on(const node_grid *g, grid_edge e) {
  const solid_interval solid = solid_on(g, e);
  return solid.to - solid.from;
}

// How wide the part is where it goes on from this edge, through the cell on one side: 0 if it ends
// there, and more than a cell if it joins a solid node or leaves the domain.
static double width_beyond(const node_grid *g, grid_edge e, bool is_ahead) {
  int cell[2] = {e.i, e.j};
  const int across = !e.axis, length = g->cells[across];
  cell[across] -= !is_ahead;
  if ((cell[across] < 0 || cell[across] == length) && !g->is_periodic[across])
    return 2;
  cell[across] = (cell[across] + length) % length;
  double widest = count_solid_corners(g, cell[0], cell[1]) > 0 ? 2 : 0;
  for (int n = 0; n < 4; n++) {
    const grid_edge other = {n / 2, cell[0] + (n == 3), cell[1] + (n == 1)};
    if (is_lost(g, other) && !(other.axis == e.axis && n % 2 == !is_ahead))
      widest = fmax(widest, width_on(g, other));
  }
  return widest;
}

static void note_edge(const node_grid *g, grid_edge e, coarse_place *p) {
  const solid_interval solid = solid_on(g, e);
  const double middle = (solid.from + solid.to) / 2;
  note_coarse_place(p, solid.from_body, e.i + (e.axis ? 0 : middle), e.j + (e.axis ? middle : 0),
                    solid.to - solid.from);
}

typedef LIST_OF(grid_edge) edge_list;

static edge_list find_lost_edges(node_grid *g, memory_pool *pool) {
  edge_list lost = {0};
  for (int axis = 0; axis < 2; axis++)
    for (int line = 0; line <= g->cells[!axis]; line++)
      for (int n = 0; n < g->lines[axis][line].count; n++) {
        const double start = floor(g->lines[axis][line].items[n].from);
        if (start < 0 || start >= g->cells[axis])
          continue;
        const grid_edge e = {axis, axis ? line : (int)start, axis ? (int)start : line};
        if (is_solid_node(g, e.i, e.j) || is_solid_node(g, e.i + !axis, e.j + axis) ||
            is_lost(g, e))
          continue;
        change_flags(g, e.i, e.j, LOST_ALONG_X << axis, 0);
        lost.items = pool_grow(pool, lost.items, (size_t)lost.count, sizeof *lost.items);
        lost.items[lost.count++] = e;
      }
  return lost;
}

// The gas on an edge between two solid nodes.
static double gap_on(const node_grid *g, grid_edge e) {
  const interval_list *list = &g->lines[e.axis][e.axis ? e.i : e.j];
  const int start = e.axis ? e.j : e.i;
  double gap = 0;
  for (int n = 1; n < list->count; n++)
    gap += list->items[n - 1].to >= start && list->items[n].from <= start + 1
               ? list->items[n].from - list->items[n - 1].to
               : 0;
  return is_solid_node(g, e.i, e.j) && is_solid_node(g, e.i + !e.axis, e.j + e.axis) ? gap : 0;
}

// A slot between two rows of solid nodes is sealed. A notch that only pokes through an edge is
// none.
static void note_sealed_slots(node_grid *g) {
  for (int axis = 0; axis < 2; axis++)
    for (int line = 1; line < g->cells[!axis]; line++)
      for (int n = 1; n < g->lines[axis][line].count; n++) {
        const solid_interval *before = &g->lines[axis][line].items[n - 1], *after = before + 1;
        const double start = floor(before->to), middle = (before->to + after->from) / 2;
        if (start < 0 || start >= g->cells[axis] || after->from > start + 1)
          continue;
        const grid_edge e = {axis, axis ? line : (int)start, axis ? (int)start : line},
                        next = {axis, e.i + axis, e.j + !axis};
        const bool parts_gas = count_solid_corners(g, e.i, e.j) < 4 &&
                               count_solid_corners(g, e.i - axis, e.j - !axis) < 4;
        if (gap_on(g, e) > LEAST_TAPER && (parts_gas || gap_on(g, next) > LEAST_TAPER))
          note_coarse_place(&g->closed, before->to_body, axis ? line : middle, axis ? middle : line,
                            gap_on(g, e));
      }
}

// A corner that only pokes through one edge is no part worth telling of.
static void cut_tips_short(node_grid *g, edge_list lost) {
  for (bool is_changed = true; is_changed;) {
    is_changed = false;
    for (int n = 0; n < lost.count; n++) {
      const grid_edge e = lost.items[n];
      const double behind = width_beyond(g, e, false), ahead = width_beyond(g, e, true);
      if (!is_lost(g, e) || fmin(behind, ahead) > 0 ||
          fmax(behind, ahead) < width_on(g, e) + LEAST_TAPER)
        continue;
      if (fmax(behind, ahead) <= 1)
        note_edge(g, e, &g->cut_short);
      change_flags(g, e.i, e.j, 0, LOST_ALONG_X << e.axis);
      is_changed = true;
    }
  }
}

static void make_solid(node_grid *g, int i, int j, int body) {
  if (!is_solid_node(g, i, j))
    change_flags(g, i, j, SOLID | (unsigned)body << 8, 0);
}

static void thicken(node_grid *g, grid_edge e) {
  const solid_interval solid = solid_on(g, e);
  const bool is_nearer_end = solid.from + solid.to > 1;
  note_edge(g, e, &g->thickened);
  make_solid(g, e.i + (is_nearer_end && !e.axis), e.j + (is_nearer_end && e.axis), solid.from_body);
}

// Where two opposite corners are solid, the smaller piece of gas goes. Returns whether any did.
static bool close_split_cells(node_grid *g) {
  bool is_changed = false;
  for (int j = 0; j < g->cells[1]; j++)
    for (int i = next_mixed_cell(g, 0, j); i < g->cells[0]; i = next_mixed_cell(g, i + 1, j)) {
      const int lower = is_solid_node(g, i, j); // the column of the lower corner of gas
      if (count_solid_corners(g, i, j) != 2 || lower != is_solid_node(g, i + 1, j + 1))
        continue;
      int body;
      const double low = open_length(g, 0, i, j, &body) * open_length(g, 1, i + lower, j, &body);
      const double high =
          open_length(g, 0, i, j + 1, &body) * open_length(g, 1, i + !lower, j, &body);
      make_solid(g, low < high ? i + lower : i + !lower, low < high ? j : j + 1, body);
      note_coarse_place(&g->closed, body, i + 0.5, j + 0.5, 0.5);
      is_changed = true;
    }
  return is_changed;
}

void find_nodes(node_grid *g, const shapes *all) {
  const problem *p = all->problem;
  *g = (node_grid){{p->mesh.nx, p->mesh.ny}, {is_periodic_along(p, 0), is_periodic_along(p, 1)}};
  g->flags = pool_allocate(all->pool,
                           ((size_t)p->mesh.nx + 1) * ((size_t)p->mesh.ny + 1) * sizeof *g->flags);
  for (int axis = 0; axis < 2; axis++) {
    g->lines[axis] =
        pool_allocate(all->pool, ((size_t)g->cells[!axis] + 1) * sizeof(interval_list));
    for (int line = 0; line <= g->cells[!axis]; line++)
      trace_line(g, all, axis, line);
  }
  note_sealed_slots(g);
  const edge_list lost = find_lost_edges(g, all->pool);
  cut_tips_short(g, lost);
  for (int n = 0; n < lost.count; n++)
    if (is_lost(g, lost.items[n]))
      thicken(g, lost.items[n]);
  while (close_split_cells(g))
    continue;
}
