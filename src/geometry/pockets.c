// Gas that the bodies cut off from the rest, by union and find over the cells and then the pieces.
#include <stdlib.h>

#include "geometry.h"

static size_t root_of(size_t *parents, size_t n) {
  while (parents[n] != n)
    n = parents[n] = parents[parents[n]];
  return n;
}

static void unite(size_t *parents, size_t a, size_t b) {
  parents[root_of(parents, a)] = root_of(parents, b);
}

static size_t count_cells(const cut_grid *g) {
  return (size_t)g->lines.axes[0].count * (size_t)g->lines.axes[1].count;
}

// A listed cell beside a plain one is whole, so its first piece is all of it.
static size_t gas_in(const cut_grid *g, int i, int j) {
  return kind_of_cell(g, i, j) == LISTED_KIND
             ? count_cells(g) + (size_t)pieces_in_cell(g, i, j).first
             : (size_t)j * (size_t)g->lines.axes[0].count + (size_t)i;
}

// A side with any wall in it does not count, since a pocket may lie against that part.
static bool lets_gas_through(const problem *p, side s) {
  return p->boundary[s].kind != SIDE_PERIODIC && !has_side_kind(p, s, SIDE_WALL) &&
         !has_side_kind(p, s, SIDE_NO_SLIP);
}

// With `outside`, only to the sides; or else only to each other.
static void join_gas(const cut_grid *g, size_t *parents, const size_t *outside) {
  static const int steps[SIDE_COUNT][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  for (int j = 0; j < g->lines.axes[1].count; j++)
    for (int i = 0; i < g->lines.axes[0].count; i++)
      for (side s = LEFT; s < SIDE_COUNT && kind_of_cell(g, i, j) == PLAIN_KIND; s++) {
        int column = i, row = j;
        const bool is_inside = step_to_cell(g, steps[s], &column, &row);
        if (outside ? !is_inside && lets_gas_through(g->problem, s)
                    : is_inside && kind_of_cell(g, column, row) != SOLID_KIND)
          unite(parents, gas_in(g, i, j), outside ? *outside : gas_in(g, column, row));
      }
  for (const cut_face *face = g->faces.items; face < g->faces.items + g->faces.count; face++)
    if (outside ? face->kind == AT_SIDE && lets_gas_through(g->problem, (side)face->beyond)
                : face->kind == BETWEEN_PIECES)
      unite(parents, count_cells(g) + (size_t)face->piece,
            outside ? *outside : count_cells(g) + (size_t)face->beyond);
}

// Whether some gas is not joined to that root.
static bool has_other_gas(const cut_grid *g, size_t *parents, size_t root) {
  bool has = false;
  for (size_t n = 0; n < count_cells(g) + (size_t)g->count && !has; n++)
    has = (n >= count_cells(g) || g->kinds[n] == PLAIN_KIND) && root_of(parents, n) != root;
  return has;
}

bool may_have_sealed_gas(const body_geometry *geometry, report *r) {
  const cut_grid *g = &geometry->grid;
  const size_t outside = count_cells(g) + (size_t)g->count;
  size_t *parents = g->count > 0 ? allocate_or_fail(r, outside + 1, sizeof *parents) : NULL;
  if (!parents)
    return false;
  for (size_t n = 0; n <= outside; n++)
    parents[n] = n;
  join_gas(g, parents, NULL);
  const bool is_parted = has_other_gas(g, parents, root_of(parents, count_cells(g)));
  join_gas(g, parents, &outside);
  const bool is_sealed = is_parted && has_other_gas(g, parents, root_of(parents, outside));
  free(parents);
  return is_sealed;
}
