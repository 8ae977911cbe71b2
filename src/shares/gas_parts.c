#include "gas_parts.h"

#include <stdlib.h>

#include "base/sums.h"

enum { MOST_PATH_LOOKS = 512 }; // for a body between two places
static const uint64_t BODY_EDGE = 1ULL << EDGE_BITS, SOLID_BRANCH = UINT64_MAX;

block half_of(block cells, int which) {
  const bool is_wide = cells.width > cells.height;
  int *first = is_wide ? &cells.i : &cells.j, *count = is_wide ? &cells.width : &cells.height;
  *first += which * (*count / 2);
  *count = (*count + which) / 2;
  return cells;
}

void *with_room_for_more(void *items, int count, size_t size) {
  const size_t room = count > 0 ? 2 * (size_t)count : 1;
  return count & (count - 1) ? items : room > 1 << 30 ? NULL : realloc(items, room * size);
}

// From that part of the block's first cell to that part of its last.
static formula_box box_over(const mesh *grid, block cells, const cell_box *part) {
  return (formula_box){{coordinate_of(grid, 0, cells.i, part->range[0][0]),
                        coordinate_of(grid, 0, cells.i + cells.width - 1, part->range[0][1])},
                       {coordinate_of(grid, 1, cells.j, part->range[1][0]),
                        coordinate_of(grid, 1, cells.j + cells.height - 1, part->range[1][1])},
                       cells.width == 1 && cells.height == 1,
                       cells.i,
                       cells.j};
}

formula_box box_over_cells(const gas_cell *c, block cells) {
  const cell_box whole = whole_cell_box(c->finest);
  return box_over(&c->problem->mesh, cells, &whole);
}

formula_box box_in_cell(const gas_cell *c, const cell_box *part) {
  return box_over(&c->problem->mesh, (block){c->i, c->j, 1, 1}, part);
}

static branching look_in_cell(void *owner, const cell_box *part) {
  gas_cell *c = owner;
  const formula_box box = box_in_cell(c, part);
  const coverage solid = bound_bodies(&c->bodies, &box);
  if (solid == EVERYWHERE)
    return (branching){0, SOLID_BRANCH};
  const branching found = c->look(c, box);
  return (branching){found.edges | (solid == NOWHERE ? 0 : BODY_EDGE), found.branch};
}

points point_in_cell(const gas_cell *c, const double place[2]) {
  return (points){{coordinate_of(&c->problem->mesh, 0, c->i, place[0])},
                  coordinate_of(&c->problem->mesh, 1, c->j, place[1]),
                  .i = c->i,
                  .j = c->j};
}

static cell_box box_between(const double a[2], const double b[2]) {
  return (cell_box){{{fmin(a[0], b[0]), fmax(a[0], b[0])}, {fmin(a[1], b[1]), fmax(a[1], b[1])}}};
}

static bool is_path_blocked(const gas_cell *c, const double from[2], const double to[2],
                            int *looks) {
  const cell_box part = box_between(from, to);
  const formula_box box = box_in_cell(c, &part);
  const coverage solid = bound_bodies(&c->bodies, &box);
  if (solid != SOMEWHERE_PERHAPS || ++*looks > MOST_PATH_LOOKS ||
      fabs(to[0] - from[0]) + fabs(to[1] - from[1]) < c->finest)
    return solid == EVERYWHERE;
  const double middle[] = {0.5 * (from[0] + to[0]), 0.5 * (from[1] + to[1])};
  return is_path_blocked(c, from, middle, looks) || is_path_blocked(c, middle, to, looks);
}

// A cell's own gas is in sight of a corner that is not solid. Its straight wall cannot tell, since
// that cuts across a body's corner, and across whatever gas lies within a thin one.
static bool is_own_gas(const gas_cell *c, const part_point *p) {
  if (p->branch == SOLID_BRANCH || c->bodies.count == 0)
    return p->branch != SOLID_BRANCH;
  const cell_box whole = whole_cell_box(c->finest);
  for (int n = 0; n < 4; n++) {
    const double corner[] = {whole.range[0][n % 2], whole.range[1][n / 2]};
    if (!is_solid_node(&c->geometry->grid.nodes, c->i + n % 2, c->j + n / 2) &&
        !is_path_blocked(c, p->place, corner, &(int){0}))
      return true;
  }
  return false;
}

void divide_own_gas(gas_cell *c, divided_cell profiles) {
  const problem *p = c->problem;
  cell_parts *parts = &c->parts;
  parts->count = 0;
  if (c->geometry) {
    if (!c->bodies.all.problem && !gather_bodies(p, &c->bodies)) {
      parts->is_out_of_memory = true;
      return;
    }
    const formula_box box = box_over_cells(c, (block){c->i, c->j, 1, 1});
    choose_near_bodies(&c->bodies, &box);
  }
  profiles.look = look_in_cell;
  profiles.owner = c;
  profiles.finest = c->finest;
  profiles.per_radius =
      p->grid.geometry == AXISYMMETRIC ? p->mesh.dy / cell_y(&p->mesh, c->j, 0) : 0;
  divide_cell(&profiles, parts);
  int kept = 0;
  for (int n = 0; n < parts->count; n++)
    if (is_own_gas(c, &parts->points[n]))
      parts->points[kept++] = parts->points[n];
  parts->count = kept;
}

int list_nodes_around(const gas_cell *c, double places[NODES_AROUND][2]) {
  const node_grid *nodes = &c->geometry->grid.nodes;
  int count = 0;
  for (int n = 0; n < NODES_AROUND; n++) {
    const int across = n % NODES_ACROSS + 1 - NODES_ACROSS / 2, i = c->i + across,
              up = n / NODES_ACROSS + 1 - NODES_ACROSS / 2, j = c->j + up;
    if (i < 0 || j < 0 || i > nodes->cells[0] || j > nodes->cells[1] || is_solid_node(nodes, i, j))
      continue;
    places[count][0] = across - 0.5;
    places[count++][1] = up - 0.5;
  }
  return count;
}

double weighted_mean(const double *values, const double *weights, double total, int count,
                     double *terms) {
  double least = values[0], most = values[0];
  for (int n = 0; n < count; n++) {
    terms[n] = weights[n] * values[n];
    least = values[n] < least ? values[n] : least;
    most = values[n] > most ? values[n] : most;
  }
  return least == most ? least : sum_in_any_order(terms, count) / total;
}
