// What follows from the pools' shares: their weights, each piece's loans, and what keeps a narrow
// place stable.
#include "cut_cells.h"

// What a face can take from a piece in a step, over what it can from a whole cell. Past this, it is
// throttled.
static const double STIFFEST_FACE = 3, STIFFEST_IF_TIGHT = 1.25;

// Where pools crowd, one may get less gas than it asks. It is too little for its walls if sound at
// rest crosses more than 1 / this of it in a stable step.
static const double TIGHT_POOL = 0.7517;
static const double MOST_DAMPING = 2.0503; // likewise with its faces; whole cells stay below 2

// What they show toward x and toward y. Two at a right angle push the gas different ways.
static vector areas_of_walls(const cut_grid *g, int piece) {
  vector areas = {0, 0};
  EACH_IN(n, g->plans[piece].faces) {
    const cut_face *face = &g->faces.items[n];
    areas = moved(areas, reflects(g, face) ? face->area : 0,
                  (vector){fabs(face->normal[0]), fabs(face->normal[1])});
  }
  return areas;
}

static double share_in(const cut_grid *g, const pool_plan *pool, int piece) {
  EACH_IN(n, pool->members) {
    if (g->members.items[n].piece == piece)
      return g->members.items[n].share;
  }
  return 0;
}

// How hard walls and faces together damp a pool's velocity in its worst direction, while the gas
// beyond it moves the other way, as a sliver does most readily. For a whole cell that is the area
// of two of its sides.
static double damping_of(const cut_grid *g, const pool_plan *pool) {
  dyad sum = {0, 0, 0};
  EACH_IN(m, pool->members) {
    const cut_loan *member = &g->members.items[m];
    EACH_IN(n, g->plans[member->piece].faces) {
      const cut_face *face = &g->faces.items[n];
      const bool is_open = face->kind == BETWEEN_PIECES;
      const double jump = fmax(member->share - (is_open ? share_in(g, pool, face->beyond) : 0), 0),
                   area =
                       face->area * (is_open ? fmax(2 - 4 * g->pieces[face->beyond].area, 1) : 1);
      add_products(&sum, scaled(pair(face->normal), area * jump * jump), pair(face->normal));
    }
  }
  return (sum.xx + sum.yy + hypotenuse(sum.xx - sum.yy, 2 * sum.xy)) / 2;
}

static void weigh_members(cut_grid *g, const pool_plan *pool) {
  double size = 0;
  vector centroid = {0, 0}, areas = {0, 0};
  EACH_IN(n, pool->members) {
    const cut_loan *m = &g->members.items[n];
    size += m->share * g->pieces[m->piece].size;
    areas = moved(areas, m->share, areas_of_walls(g, m->piece));
  }
  const double walls = magnitude_of(areas);
  const vector cell = size_of_cell(g, g->pieces[pool->home].i, g->pieces[pool->home].j);
  const vector shares = step_shares(g, pool->home);
  const double room =
      size * g->lines.least_size * (1 / cell.x + 1 / cell.y) / (shares.x + shares.y);
  const bool is_tight = g->pieces[pool->home].is_narrow || room < TIGHT_POOL * walls ||
                        damping_of(g, pool) > MOST_DAMPING * room;
  EACH_IN(n, pool->members) {
    cut_loan *m = &g->members.items[n];
    cut_piece *p = &g->pieces[m->piece];
    int step[2];
    step_between(g, pool->home, m->piece, step);
    const vector place = scaled(moved(offset_of_step(g, &g->pieces[pool->home], step), 1,
                                      g->plans[m->piece].shape.centroid),
                                1 / g->lines.least_size);
    *m = (cut_loan){m->pool,         m->piece,          m->share, m->share * p->size / size,
                    m->share / size, {place.x, place.y}};
    centroid = moved(centroid, m->weight, place);
    p->loans.count++;
    if (is_tight && walls > 0 && (p->gap == 0 || size / walls < p->gap))
      p->gap = size / walls;
  }
  EACH_IN(n, pool->members) {
    g->members.items[n].offset[0] -= centroid.x;
    g->members.items[n].offset[1] -= centroid.y;
  }
}

static void list_loans(cut_grid *g) {
  g->loans = pool_allocate(g->pool, (size_t)g->members.count * sizeof *g->loans);
  for (int n = 0, first = 0; n < g->count; n++) {
    const int count = g->pieces[n].loans.count;
    g->pieces[n].loans = (span){first, 0};
    first += count;
  }
  for (int n = 0; n < g->members.count; n++) {
    span *own = &g->pieces[g->members.items[n].piece].loans;
    g->loans[own->first + own->count++] = g->members.items[n];
  }
}

// What piece b's value gains, once the pools have given back, for each amount that a receives.
static double response(const cut_grid *g, int a, int b) {
  double sum = a == b ? g->pieces[a].gain : 0;
  EACH_IN(n, g->pieces[a].loans) {
    EACH_IN(k, g->pieces[b].loans) {
      sum += g->loans[n].pool == g->loans[k].pool ? g->loans[n].gain * g->loans[k].share : 0;
    }
  }
  return sum;
}

static void throttle(const cut_grid *g, cut_face *face) {
  const int a = face->piece, b = face->kind == BETWEEN_PIECES ? face->beyond : UNSET;
  const vector size = size_of_cell(g, g->pieces[a].i, g->pieces[a].j);
  const double crossed =
      hypotenuse(face->normal[0] * size.x, face->normal[1] * size.y) / g->lines.least_size;
  const double shared = b == UNSET ? 0 : response(g, a, b), own = response(g, a, a) - shared,
               other = b == UNSET ? 0 : response(g, b, b) - shared;
  const double stiffness = face->area * crossed * fmax(fmax(own, other), 0);
  face->is_tight = g->pieces[a].gap > 0 || (b != UNSET && g->pieces[b].gap > 0);
  face->area *= fmin(1, (face->is_tight ? STIFFEST_IF_TIGHT : STIFFEST_FACE) / stiffness);
  face->thickness *= face->is_tight ? 2 : 1;
}

void settle_loans(cut_grid *g) {
  for (int n = 0; n < g->pools.count; n++)
    weigh_members(g, &g->pools.items[n]);
  list_loans(g);
  for (cut_face *face = g->faces.items; face < g->faces.items + g->faces.count; face++)
    if (face->kind == BETWEEN_PIECES ||
        (face->kind == AT_SIDE && g->problem->boundary[face->beyond].kind != SIDE_WALL))
      throttle(g, face);
}
