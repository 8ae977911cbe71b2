#include "cut_cells.h"

#include <math.h>

#include "math/power.h"

// A neighbourhood needs the grid's `least_area` of gas, and this share of that for each cell's
// length of its walls; or the sound that they reflect would cross it within a step.
static const double LEAST_PER_WALL = 0.6;
static const double MOST_SHARED = 0.75; // of a cell's gas, by other cells' neighbourhoods

static const int beyond_face[SIDE_COUNT] = {ITSELF - 1, ITSELF + 1, ITSELF - 3, ITSELF + 3};

// NULL for a plain cell.
static cut_cell *neighbour(const cut_grid *g, const cut_cell *c, int n) {
  return find_cut_cell(g, c->i + n % 3 - 1, c->j + n / 3 - 1);
}

static bool has(unsigned set, int n) { return set >> n & 1; }

// Those across an open face, and the diagonal ones across an open face of those.
static unsigned joined_neighbours(const cut_grid *g, const cut_cell *c) {
  unsigned joined = 0;
  for (side face = LEFT; face < SIDE_COUNT; face++) {
    const int n = beyond_face[face];
    if (c->aperture[face] == 0 || !holds_gas(g, c->i + n % 3 - 1, c->j + n / 3 - 1))
      continue;
    const cut_cell *next = neighbour(g, c, n);
    joined |= 1U << n;
    for (side turn = face < BOTTOM ? BOTTOM : LEFT, end = turn + 2; turn < end; turn++) {
      const int diagonal = n + beyond_face[turn] - ITSELF;
      if ((!next || next->aperture[turn] > 0) &&
          holds_gas(g, c->i + diagonal % 3 - 1, c->j + diagonal / 3 - 1))
        joined |= 1U << diagonal;
    }
  }
  return joined;
}

static bool has_wall(const cut_cell *c) {
  return c->aperture[LEFT] != c->aperture[RIGHT] || c->aperture[BOTTOM] != c->aperture[TOP];
}

// The gas that a cell's walls ask for, those of the domain among them.
static double wanted_by_walls(const cut_grid *g, const cut_cell *c) {
  const int place[] = {c->i, c->j};
  double facing[2];
  for (int axis = 0; axis < 2; axis++) {
    const side low = 2 * axis, high = low + 1;
    const double length =
        fabs(c->aperture[low] - c->aperture[high]) +
        (place[axis] == 0 && g->is_walled[low] ? c->aperture[low] : 0) +
        (place[axis] == g->nodes.cells[axis] - 1 && g->is_walled[high] ? c->aperture[high] : 0);
    facing[axis] = length * g->step_shares[axis];
  }
  return LEAST_PER_WALL * hypotenuse(facing[0], facing[1]);
}

// Each member gives the least share that is enough. Returns false if they have too little.
static bool try_members(const cut_grid *g, cut_cell *c, unsigned members) {
  double area = 0, spare = 0;
  for (int n = 0; n < NEIGHBOURS; n++) {
    const cut_cell *member = has(members, n) ? neighbour(g, c, n) : NULL;
    area += member ? member->area : 0;
    spare += member ? member->area - wanted_by_walls(g, member) : 0;
  }
  const double lacking = g->least_area - c->area,
               lacking_at_walls = wanted_by_walls(g, c) - c->area;
  if (area == 0 || area < lacking || spare < lacking_at_walls)
    return false;
  const double share = fmax(lacking / area, lacking_at_walls > 0 ? lacking_at_walls / spare : 0);
  for (int n = 0; n < NEIGHBOURS; n++)
    c->share[n] = has(members, n) ? share : 0;
  return true;
}

// First the cell straight out from the wall, then the three on that side, and then all.
static bool find_members(const cut_grid *g, cut_cell *c) {
  const double x = c->aperture[RIGHT] - c->aperture[LEFT],
               y = c->aperture[TOP] - c->aperture[BOTTOM];
  const int across = x > 0 ? 1 : -1, up = y > 0 ? 3 : -3;
  const unsigned straight = fabs(x) > 1.5 * fabs(y)   ? 1U << (ITSELF + across)
                            : fabs(y) > 1.5 * fabs(x) ? 1U << (ITSELF + up)
                                                      : 0;
  const unsigned quarter = x != 0 && y != 0 ? 1U << (ITSELF + across) | 1U << (ITSELF + up) |
                                                  1U << (ITSELF + across + up)
                                            : 0;
  return try_members(g, c, straight & c->stencil) || try_members(g, c, quarter & c->stencil) ||
         try_members(g, c, c->stencil);
}

static void close_cell(cut_grid *g, cut_cell *c) {
  for (side face = LEFT; face < SIDE_COUNT; face++) {
    cut_cell *next = c->aperture[face] > 0 ? neighbour(g, c, beyond_face[face]) : NULL;
    c->aperture[face] = 0;
    if (!next)
      continue;
    if (!has_wall(next)) {
      next->wall_centre[face / 2] = face % 2 ? -0.5 : 0.5;
      next->wall_centre[!(face / 2)] = 0;
    }
    next->aperture[face ^ 1] = 0;
    next->body = next->body == UNSET ? c->body : next->body;
  }
  if (c->area > g->least_area / 8)
    note_coarse_place(&g->nodes.closed, c->body, c->i + 0.5, c->j + 0.5, c->area);
  c->area = 0;
  c->is_small = false;
}

void choose_neighbourhoods(cut_grid *g) {
  for (bool has_closed = true; has_closed;) {
    has_closed = false;
    for (cut_cell *c = g->cells; c < g->cells + g->count; c++) {
      c->stencil = joined_neighbours(g, c);
      c->is_small = c->area > 0 && c->area < fmax(g->least_area, wanted_by_walls(g, c));
      if (c->is_small && !find_members(g, c)) {
        close_cell(g, c);
        has_closed = true;
      }
    }
  }
}

// Neighbours that lie nearly in a line give a slope along it alone.
static void prepare_fit(const cut_grid *g, cut_cell *c) {
  double xx = 0, xy = 0, yy = 0;
  for (int n = 0; n < NEIGHBOURS; n++) {
    if (!has(c->stencil, n))
      continue;
    const cut_cell *other = neighbour(g, c, n);
    const int across = n % 3 - 1, up = n / 3 - 1;
    const double x = c->offset[n][0] = across + ((other ? other->centroid[0] : 0) - c->centroid[0]);
    const double y = c->offset[n][1] = up + ((other ? other->centroid[1] : 0) - c->centroid[1]);
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  const double determinant = xx * yy - xy * xy, trace = xx + yy;
  const bool is_flat = determinant <= 0.02 * trace * trace;
  const double scale = trace < 0.1 ? 0 : 1 / (is_flat ? trace * trace : determinant);
  c->inverse[0] = scale * (is_flat ? xx : yy);
  c->inverse[1] = scale * (is_flat ? xy : -xy);
  c->inverse[2] = scale * (is_flat ? yy : xx);
}

// What this cell's neighbour n asks of it, or NULL.
static double *claim_of(const cut_grid *g, const cut_cell *c, int n) {
  cut_cell *other = has(c->stencil, n) ? neighbour(g, c, n) : NULL;
  return other && other->is_small && other->share[NEIGHBOURS - 1 - n] > 0
             ? &other->share[NEIGHBOURS - 1 - n]
             : NULL;
}

static double total_claim(const cut_grid *g, const cut_cell *c) {
  double claimed = 0;
  for (int n = 0; n < NEIGHBOURS; n++) {
    const double *claim = claim_of(g, c, n);
    claimed += claim ? *claim : 0;
  }
  return claimed;
}

// In a corner, several small cells may count on the same gas. Each then asks all its neighbours.
static void spread_crowded_claims(const cut_grid *g) {
  for (cut_cell *c = g->cells; c < g->cells + g->count; c++)
    c->share[ITSELF] = total_claim(g, c); // until share_out
  for (cut_cell *c = g->cells; c < g->cells + g->count; c++) {
    const double claimed = c->share[ITSELF];
    bool is_crowded = false;
    for (int n = 0; n < NEIGHBOURS && c->is_small; n++)
      is_crowded |=
          n != ITSELF && c->share[n] > 0 && neighbour(g, c, n)->share[ITSELF] > MOST_SHARED;
    if (is_crowded)
      try_members(g, c, c->stencil);
    c->share[ITSELF] = claimed;
  }
}

// A cell's gas is divided among the neighbourhoods that it is in, its own too.
static void share_out(const cut_grid *g, cut_cell *c) {
  const double claimed = total_claim(g, c);
  c->share[ITSELF] = 1;
  for (int n = 0; n < NEIGHBOURS; n++) {
    double *claim = claim_of(g, c, n);
    if (claim)
      c->share[ITSELF] -= *claim *= fmin(1, MOST_SHARED / claimed);
  }
}

static void weigh_members(const cut_grid *g, cut_cell *c) {
  double total = 0;
  for (int n = 0; n < NEIGHBOURS; n++) {
    const cut_cell *member = c->share[n] > 0 ? neighbour(g, c, n) : NULL;
    if (member)
      total += c->merged_volume[n] = c->share[n] * member->volume *
                                     (g->is_axisymmetric ? g->inner_radius + member->j + 0.5 : 1);
  }
  for (int n = 0; n < NEIGHBOURS; n++) {
    c->merged_volume[n] /= total;
    c->merged_centroid[0] += c->merged_volume[n] * c->offset[n][0];
    c->merged_centroid[1] += c->merged_volume[n] * c->offset[n][1];
  }
}

void weigh_neighbourhoods(cut_grid *g) {
  spread_crowded_claims(g);
  for (int n = 0; n < g->count; n++) {
    prepare_fit(g, &g->cells[n]);
    share_out(g, &g->cells[n]);
  }
  for (int n = 0; n < g->count; n++)
    if (g->cells[n].is_small)
      weigh_members(g, &g->cells[n]);
}
