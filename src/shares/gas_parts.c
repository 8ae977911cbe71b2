#include "gas_parts.h"

#include <stdlib.h>

#include "base/sums.h"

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

// Whether a part of a split cell lies outside the piece.
static coverage beyond_piece(const gas_cell *c, const cut_piece *piece, const cell_box *part) {
  const cut_grid *g = &c->geometry->grid;
  const span all = g->plans[piece - g->pieces].shape.corners;
  const vector size = size_of_cell(g, piece->i, piece->j);
  const double x[] = {part->range[0][0] * size.x, part->range[0][1] * size.x},
               y[] = {part->range[1][0] * size.y, part->range[1][1] * size.y};
  return (coverage)(EVERYWHERE - bound_polygon(g->corners + all.first, all.count, x, y));
}

static branching look_in_cell(void *owner, const cell_box *part) {
  gas_cell *c = owner;
  const formula_box box = box_in_cell(c, part);
  const coverage solid =
      c->piece ? beyond_piece(c, c->piece, part) : bound_bodies(&c->bodies, &box);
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

// A piece's chords may take in a little of a formula's body.
static bool is_own_gas(const gas_cell *c, const part_point *p) {
  const cell_box point = {{{p->place[0], p->place[0]}, {p->place[1], p->place[1]}}};
  const formula_box box = box_in_cell(c, &point);
  return p->branch != SOLID_BRANCH && (!c->piece || bound_bodies(&c->bodies, &box) != EVERYWHERE);
}

void divide_own_gas(gas_cell *c, divided_cell profiles) {
  const problem *p = c->problem;
  cell_parts *parts = &c->parts;
  parts->count = 0;
  if (p->bodies.count > 0 && c->geometry) {
    c->piece = own_piece(c) && own_piece(c)->count > 1 ? own_piece(c) : NULL;
    const formula_box box = box_over_cells(c, (block){c->i, c->j, 1, 1});
    choose_near_bodies(&c->bodies, &c->geometry->grid, &box);
  }
  profiles.look = look_in_cell;
  profiles.owner = c;
  profiles.finest = c->finest;
  profiles.per_radius = p->grid.geometry == AXISYMMETRIC
                            ? size_in_domain(&p->mesh, 1, c->j) / cell_y(&p->mesh, c->j, 0)
                            : 0;
  divide_cell(&profiles, parts);
  int kept = 0;
  for (int n = 0; n < parts->count; n++)
    if (is_own_gas(c, &parts->points[n]))
      parts->points[kept++] = parts->points[n];
  parts->count = kept;
}

// Whether each cell round a node has gas in that corner.
static bool is_gas_node(const cut_grid *g, int node_i, int node_j) {
  bool is_gas = node_i >= 0 && node_j >= 0 && node_i <= g->lines.axes[0].count &&
                node_j <= g->lines.axes[1].count;
  for (int n = 0; n < 4 && is_gas; n++) {
    const int i = node_i - n % 2, j = node_j - n / 2;
    if (i < 0 || j < 0 || i == g->lines.axes[0].count || j == g->lines.axes[1].count)
      continue;
    const vector size = size_of_cell(g, i, j),
                 corner = {(n % 2 - 0.5) * size.x, (n < 2 ? -0.5 : 0.5) * size.y};
    const span pieces = pieces_in_cell(g, i, j);
    is_gas = kind_of_cell(g, i, j) == PLAIN_KIND;
    EACH_IN(piece, pieces) { is_gas |= distance_to_piece(g, piece, corner) < g->lines.tolerance; }
  }
  return is_gas;
}

int list_nodes_around(const gas_cell *c, double places[NODES_AROUND][2]) {
  int count = 0;
  for (int n = 0; n < NODES_AROUND; n++) {
    const int across = n % NODES_ACROSS + 1 - NODES_ACROSS / 2, i = c->i + across,
              up = n / NODES_ACROSS + 1 - NODES_ACROSS / 2, j = c->j + up;
    if (!is_gas_node(&c->geometry->grid, i + c->geometry->first[0], j + c->geometry->first[1]))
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
