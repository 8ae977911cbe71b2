#include "cut_cells.h"

#include <math.h>
#include <stdlib.h>

#include "math/power.h"

typedef struct {
  double x, y;
} corner;

// Returns whether the cell exists.
static bool wrap(const node_grid *g, int *i, int *j) {
  *i = g->is_periodic[0] ? (*i + g->cells[0]) % g->cells[0] : *i;
  *j = g->is_periodic[1] ? (*j + g->cells[1]) % g->cells[1] : *j;
  return *i >= 0 && *i < g->cells[0] && *j >= 0 && *j < g->cells[1];
}

int place_in_list(const cut_grid *g, int i, int j) {
  int low = 0;
  for (int high = g->count; low < high;) {
    const int middle = (low + high) / 2;
    if (g->cells[middle].j != j ? g->cells[middle].j < j : g->cells[middle].i < i)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

cut_cell *find_cut_cell(const cut_grid *g, int i, int j) {
  const int n = wrap(&g->nodes, &i, &j) ? place_in_list(g, i, j) : g->count;
  return n < g->count && g->cells[n].i == i && g->cells[n].j == j ? &g->cells[n] : NULL;
}

bool holds_gas(const cut_grid *g, int i, int j) {
  if (!wrap(&g->nodes, &i, &j))
    return false;
  const int solid = count_solid_corners(&g->nodes, i, j);
  return solid == 0 || (solid < 4 && find_cut_cell(g, i, j)->area > 0);
}

// By the shoelace formula. The corners are measured from one of them, so a sliver keeps its digits.
static void measure_polygon(const corner *corners, int count, corner origin, cut_cell *c) {
  double twice_area = 0, x = 0, y = 0;
  for (int n = 0; n < count; n++) {
    const corner a = corners[n], b = corners[(n + 1) % count];
    const double cross = a.x * b.y - a.y * b.x;
    twice_area += cross;
    x += (a.x + b.x) * cross;
    y += (a.y + b.y) * cross;
  }
  c->area = fmin(twice_area / 2, 1);
  c->centroid[0] = origin.x + x / (3 * twice_area);
  c->centroid[1] = origin.y + y / (3 * twice_area);
}

// Walks anticlockwise round the cell, from a corner of gas.
static cut_cell measure_cell(const node_grid *g, int i, int j) {
  static const int across[] = {0, 1, 1, 0, 0}, up[] = {0, 0, 1, 1, 0};
  static const side faces[] = {BOTTOM, RIGHT, TOP, LEFT};
  cut_cell c = {i, j, .body = UNSET};
  int start = 0, count = 0;
  while (is_solid_node(g, i + across[start], j + up[start]))
    start++;
  const corner origin = {across[start] - 0.5, up[start] - 0.5};
  corner corners[8];
  for (int step = 0; step < 4; step++) {
    const int n = (start + step) % 4, axis = n % 2;
    const bool starts_open = !is_solid_node(g, i + across[n], j + up[n]),
               ends_open = !is_solid_node(g, i + across[n + 1], j + up[n + 1]);
    if (starts_open)
      corners[count++] = (corner){across[n] - across[start], up[n] - up[start]};
    c.aperture[faces[n]] = starts_open;
    if (starts_open == ends_open)
      continue;
    const int gas = n + ends_open, solid = n + starts_open;
    const double length = open_length(g, axis, i + (n == 1), j + (n == 2), &c.body);
    const corner crossing = {across[gas] - across[start] + length * (across[solid] - across[gas]),
                             up[gas] - up[start] + length * (up[solid] - up[gas])};
    corners[count++] = crossing;
    c.aperture[faces[n]] = length;
    c.face_centre[faces[n]] = ((axis ? up[gas] : across[gas]) - 0.5) * (1 - length);
    c.wall_centre[0] += (origin.x + crossing.x) / 2;
    c.wall_centre[1] += (origin.y + crossing.y) / 2;
  }
  measure_polygon(corners, count, origin, &c);
  return c;
}

static int by_number(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

void list_cut_cells(cut_grid *grid, int rings, memory_pool *pool) {
  const node_grid *g = &grid->nodes;
  const int nx = g->cells[0], width = 2 * rings + 1;
  int64_t *numbers = NULL;
  size_t count = 0, kept = 0;
  for (int j = 0; j < g->cells[1]; j++)
    for (int i = next_mixed_cell(g, 0, j); i < nx; i = next_mixed_cell(g, i + 1, j))
      for (int n = 0; n < width * width; n++) {
        int column = i + n % width - rings, row = j + n / width - rings;
        if (!wrap(g, &column, &row) || count_solid_corners(g, column, row) == 4)
          continue;
        numbers = pool_grow(pool, numbers, count, sizeof *numbers);
        numbers[count++] = (int64_t)row * nx + column;
      }
  if (count == 0)
    return;
  qsort(numbers, count, sizeof *numbers, by_number);
  for (size_t n = 0; n < count; n++)
    if (kept == 0 || numbers[n] != numbers[kept - 1])
      numbers[kept++] = numbers[n];
  grid->cells = pool_allocate(pool, kept * sizeof *grid->cells);
  for (size_t n = 0; n < kept; n++)
    grid->cells[grid->count++] = measure_cell(g, (int)(numbers[n] % nx), (int)(numbers[n] / nx));
}

// The wall is what the faces leave open, so a uniform pressure gives no force, to rounding.
void close_with_wall(const cut_grid *g, const problem *p, cut_cell *cell) {
  double *a = cell->aperture;
  const bool has_wall = a[LEFT] != a[RIGHT] || a[BOTTOM] != a[TOP];
  const double per_radius = g->is_axisymmetric ? 1 / (g->inner_radius + cell->j + 0.5) : 0;
  for (side face = LEFT; face < SIDE_COUNT; face++)
    a[face] *= 1 + per_radius * (face < BOTTOM ? cell->face_centre[face]
                                 : face == TOP ? 0.5
                                               : -0.5);
  cell->volume = cell->area * (1 + per_radius * cell->centroid[1]);
  cell->curvature = per_radius / (2 * (1 + per_radius * cell->centroid[1]));
  cell->wall[0] = a[LEFT] - a[RIGHT];
  cell->wall[1] = a[BOTTOM] - a[TOP] + per_radius * cell->area;
  const double spacing = fmin(p->mesh.dx, p->mesh.dy), x = cell->wall[0] * (spacing / p->mesh.dx),
               y = cell->wall[1] * (spacing / p->mesh.dy);
  cell->wall_area = hypotenuse(x, y);
  cell->body = (has_wall || cell->area < 1) && cell->wall_area > 0 ? cell->body : UNSET;
  if (cell->body == UNSET)
    return;
  const body_settings *body = &p->bodies.items[cell->body];
  cell->normal[0] = x / cell->wall_area;
  cell->normal[1] = y / cell->wall_area;
  cell->condition = (wall_condition){
      body->wall == WALL_SLIP,
      isnan(body->temperature) ? 0 : body->temperature * p->mixture.gas_constant[0]};
}
