// Which gas a small piece pools its own with, for cut_cells/redistribution.h.
//
// A pool needs enough gas for the waves that cross its faces in a step, and for those that its
// walls reflect. In a *narrow* place, such as a slot, no gas near it is enough for the walls. Its
// pool then serves only the faces, and its walls damp less. Narrow pieces that a long face joins
// form a *group*, which has one pool and lends as one, so that the face does nothing.
//
// Areas are in cells, and about an axis times the radius. No bound is a number that a typed body
// would just meet.
#include <stdlib.h>

#include "cut_cells.h"

static const double LEAST_PER_WALL = 0.6007, LEAST_PER_FACE = 0.7013, TIGHT_JOINT = 0.9031;
static const double PER_DEAD_END =
    1.5;                            // more for faces that have none opposite, and may only drain
static const double FAINT = 0.0613; // an eagerness that is not worth a loan
static const double MOST_LENT = 0.7511; // of a piece's gas
enum { MOST_LENDERS = 64 };

typedef struct {
  int leader, next; // of its group, and within that
  // The rest is the whole group's, and kept by its leader.
  double area;
  double for_walls, for_faces; // the area that each wants
  double soundness;            // from 0, if its faces would empty it in a step, to 1
  double claimed;              // by pools
  bool asks_all;
} grouping;

typedef struct {
  int leader;
  double closeness; // the faces between the two
} lender;

typedef struct {
  cut_grid *grid;
  grouping *groups;
  lender lenders[MOST_LENDERS];
  int lender_count;
} pooling;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define EACH_IN_GROUP(s, n, leader) for (int n = leader; (n) != UNSET; (n) = (s)->groups[n].next)

// Smaller cells elsewhere may set the step, but a pool relies on that only to be no longer than in
// a square cell.
vector step_shares(const cut_grid *g, int piece) {
  const vector size = size_of_cell(g, g->pieces[piece].i, g->pieces[piece].j),
               least = {g->problem->mesh.dx, g->problem->mesh.dy};
  const double crossed = least.x * least.y / (least.x + least.y);
  return (vector){fmin(size.y / (size.x + size.y), fmax(crossed / size.x, 0.5)),
                  fmin(size.x / (size.x + size.y), fmax(crossed / size.y, 0.5))};
}

static double depth_at(const cut_grid *g, int piece, vector place) {
  const cut_piece *p = &g->pieces[piece];
  return p->per_radius > 0
             ? fmax(centre_of_cell(g, p->i, p->j).y + place.y, 0) / g->lines.least_size
             : 1;
}

static double area_of(const cut_grid *g, int piece) {
  return g->pieces[piece].area * depth_at(g, piece, g->plans[piece].shape.centroid);
}

static double area_of_cell(const cut_grid *g, int piece) {
  const vector size = size_of_cell(g, g->pieces[piece].i, g->pieces[piece].j);
  return size.x * size.y;
}

// The greater share is enough beside a straight wall, but not in every corner.
static double least_area(const cut_grid *g, int piece) {
  const vector shares = step_shares(g, piece);
  return (shares.x + shares.y - 0.8497 * fmin(shares.x, shares.y)) *
         depth_at(g, piece, g->plans[piece].shape.centroid);
}

// How much of a cell's side a face shows toward x, and toward y.
static vector exposure_of(const cut_grid *g, int face) {
  const cut_piece *p = &g->pieces[g->faces.items[face].piece];
  const piece_border *b = &g->face_plans.items[face].border;
  const vector along = in_cells(from_to(b->from, b->to), size_of_cell(g, p->i, p->j));
  return scaled((vector){fabs(along.y), fabs(along.x)},
                depth_at(g, g->faces.items[face].piece, halfway(b->from, b->to)));
}

bool reflects(const cut_grid *g, const cut_face *face) {
  return face->kind == ON_WALL ||
         (face->kind == AT_SIDE && (has_side_kind(g->problem, (side)face->beyond, SIDE_WALL) ||
                                    has_side_kind(g->problem, (side)face->beyond, SIDE_NO_SLIP)));
}

static void measure_group(pooling *s, int leader) {
  const cut_grid *g = s->grid;
  grouping *own = &s->groups[leader];
  vector walls = {0, 0}, faces = {0, 0}, net = {0, 0};
  own->area = 0;
  EACH_IN_GROUP(s, piece, leader) {
    own->area += area_of(g, piece);
    EACH_IN(n, g->plans[piece].faces) {
      const cut_face *face = &g->faces.items[n];
      if (reflects(g, face))
        walls = moved(walls, 1, exposure_of(g, n));
      if (face->kind == AT_SIDE
              ? g->problem->boundary[face->beyond].kind != SIDE_WALL
              : face->kind != ON_WALL && s->groups[face->beyond].leader != leader) {
        const vector exposure = exposure_of(g, n);
        faces = moved(faces, 1, exposure);
        net = moved(
            net, 1,
            (vector){copysign(exposure.x, face->normal[0]), copysign(exposure.y, face->normal[1])});
      }
    }
  }
  const vector shares = step_shares(g, leader);
  own->for_walls = LEAST_PER_WALL * hypotenuse(walls.x * shares.x, walls.y * shares.y);
  own->for_faces = LEAST_PER_FACE * (magnitude_of(faces) + PER_DEAD_END * magnitude_of(net));
  own->soundness = fmin(fmax(6 * own->area / magnitude_of(faces) - 1.5, 0), 1);
}

static bool are_within_a_cell(const pooling *s, int one, int other) {
  int step[2];
  EACH_IN_GROUP(s, a, one) {
    EACH_IN_GROUP(s, b, other) {
      step_between(s->grid, a, b, step);
      if (abs(step[0]) > 1 || abs(step[1]) > 1)
        return false;
    }
  }
  return true;
}

static lender *lender_of(pooling *s, int piece) {
  for (int n = 0; n < s->lender_count; n++)
    if (s->lenders[n].leader == s->groups[piece].leader)
      return &s->lenders[n];
  return NULL;
}

// A piece on the rim has no result until the march has ended.
static void list_lenders(pooling *s, int leader) {
  const cut_grid *g = s->grid;
  s->lender_count = 0;
  EACH_IN_GROUP(s, piece, leader) {
    EACH_IN(n, g->pieces[piece].neighbours) {
      const int other = g->neighbours.items[n].piece;
      if (other != UNSET && !g->pieces[other].is_on_rim && s->groups[other].leader != leader &&
          s->lender_count < MOST_LENDERS && !lender_of(s, other) &&
          are_within_a_cell(s, leader, s->groups[other].leader))
        s->lenders[s->lender_count++] = (lender){s->groups[other].leader};
    }
    EACH_IN(n, g->plans[piece].faces) {
      const int *step = g->face_plans.items[n].step;
      lender *l = g->faces.items[n].kind == BETWEEN_PIECES && (step[0] || step[1])
                      ? lender_of(s, g->faces.items[n].beyond)
                      : NULL;
      if (l)
        l->closeness += magnitude_of(exposure_of(g, n));
    }
  }
}

// From 0 to 1. The neighbours behind the widest faces are asked first.
static double eagerness(const pooling *s, int leader, const lender *l, bool asks_all) {
  const grouping *other = &s->groups[l->leader];
  double closest = 0;
  for (int n = 0; n < s->lender_count; n++)
    closest = fmax(closest, s->lenders[n].closeness);
  if (!s->grid->pieces[leader].is_narrow && s->groups[leader].area < s->groups[leader].for_walls &&
      asks_all && other->area < other->for_walls)
    return 0;
  const double closeness = asks_all ? 1 : closest > 0 ? l->closeness / closest : 0;
  return fmax(closeness * closeness - FAINT, 0) / (1 - FAINT) *
         (s->grid->pieces[leader].is_narrow ? other->soundness : 1);
}

// The least share that is enough, of a lender that is asked in full. Above 1 if none is.
static double share_needed(const pooling *s, int leader, bool asks_all) {
  const grouping *own = &s->groups[leader];
  const bool is_narrow = s->grid->pieces[leader].is_narrow;
  const double lacking = (is_narrow ? own->for_faces : least_area(s->grid, leader)) - own->area,
               lacking_at_walls = is_narrow ? 0 : own->for_walls - own->area;
  double area = 0, spare = 0;
  for (const lender *l = s->lenders; l < s->lenders + s->lender_count; l++) {
    const grouping *other = &s->groups[l->leader];
    const double asked = eagerness(s, leader, l, asks_all) *
                         (area_of_cell(s->grid, l->leader) / area_of_cell(s->grid, leader));
    area += asked * other->area;
    spare += asked * (other->area - other->for_walls);
  }
  return fmax(lacking > 0 ? lacking / area : 0,
              lacking_at_walls > 0 ? lacking_at_walls / fmax(spare, 0) : 0);
}

static bool is_small(const pooling *s, int piece) {
  return s->groups[piece].area < fmax(least_area(s->grid, piece), s->groups[piece].for_walls);
}

static void find_narrow_pieces(pooling *s) {
  for (int n = 0; n < s->grid->count; n++) {
    if (!is_small(s, n))
      continue;
    list_lenders(s, n);
    s->grid->pieces[n].is_narrow =
        fmin(share_needed(s, n, false), share_needed(s, n, true)) > MOST_LENT;
  }
}

static void join_groups(pooling *s, int one, int other) {
  const int leader = one < other ? one : other, joiner = one + other - leader;
  int last = leader;
  EACH_IN_GROUP(s, n, leader) { last = n; }
  EACH_IN_GROUP(s, n, joiner) { s->groups[n].leader = leader; }
  s->groups[last].next = joiner;
}

static void form_groups(pooling *s) {
  const cut_grid *g = s->grid;
  for (int n = 0; n < g->faces.count; n++) {
    const int a = g->faces.items[n].piece, b = g->faces.items[n].beyond;
    if (g->faces.items[n].kind != BETWEEN_PIECES || s->groups[a].leader == s->groups[b].leader)
      continue;
    if (g->pieces[a].is_narrow && g->pieces[b].is_narrow &&
        area_of(g, a) + area_of(g, b) < TIGHT_JOINT * magnitude_of(exposure_of(g, n)))
      join_groups(s, s->groups[a].leader, s->groups[b].leader);
  }
  for (int leader = 0; leader < g->count; leader++) {
    if (s->groups[leader].leader != leader || s->groups[leader].next == UNSET)
      continue;
    if (are_within_a_cell(s, leader, leader)) {
      measure_group(s, leader);
      continue;
    }
    for (int n = leader, next; n != UNSET; n = next) {
      next = s->groups[n].next;
      s->groups[n].leader = n;
      s->groups[n].next = UNSET;
    }
  }
}

static bool has_pool(const pooling *s, int piece) {
  return s->groups[piece].leader == piece &&
         (s->grid->pieces[piece].is_narrow || is_small(s, piece));
}

// What a pool asks of each of its lenders, which must have been listed.
static void find_claims(const pooling *s, int leader, double claims[MOST_LENDERS]) {
  const bool asks_all = s->groups[leader].asks_all || share_needed(s, leader, false) > MOST_LENT;
  const double share = fmin(share_needed(s, leader, asks_all), MOST_LENT);
  for (int n = 0; n < s->lender_count; n++)
    claims[n] = share * eagerness(s, leader, &s->lenders[n], asks_all);
}

static void add_up_claims(pooling *s) {
  double claims[MOST_LENDERS];
  for (int n = 0; n < s->grid->count; n++)
    s->groups[n].claimed = 0;
  for (int leader = 0; leader < s->grid->count; leader++) {
    if (!has_pool(s, leader))
      continue;
    list_lenders(s, leader);
    find_claims(s, leader, claims);
    for (int n = 0; n < s->lender_count; n++)
      s->groups[s->lenders[n].leader].claimed += claims[n];
  }
}

// In a corner, several pools may count on the same gas. Each then asks all its neighbours.
static void spread_crowded_claims(pooling *s) {
  add_up_claims(s);
  for (int leader = 0; leader < s->grid->count; leader++) {
    if (!has_pool(s, leader))
      continue;
    list_lenders(s, leader);
    for (const lender *l = s->lenders; l < s->lenders + s->lender_count; l++)
      s->groups[leader].asks_all |= l->closeness > 0 && s->groups[l->leader].claimed > MOST_LENT &&
                                    share_needed(s, leader, true) <= MOST_LENT;
  }
  add_up_claims(s);
}

static void add_members(pooling *s, int leader, double share) {
  cut_grid *g = s->grid;
  EACH_IN_GROUP(s, piece, leader) {
    APPENDED(g->pool, g->members) = (cut_loan){g->pools.count, piece, share};
  }
}

static double share_not_lent(const pooling *s, int piece) {
  return 1 - fmin(s->groups[s->groups[piece].leader].claimed, MOST_LENT);
}

static void add_pool(pooling *s, int leader) {
  cut_grid *g = s->grid;
  const int first = g->members.count;
  double claims[MOST_LENDERS] = {0};
  list_lenders(s, leader);
  find_claims(s, leader, claims);
  add_members(s, leader, share_not_lent(s, leader));
  for (int n = 0; n < s->lender_count; n++)
    if (claims[n] > 0)
      add_members(s, s->lenders[n].leader,
                  claims[n] * fmin(1, MOST_LENT / s->groups[s->lenders[n].leader].claimed));
  APPENDED(g->pool, g->pools) = (pool_plan){leader, {first, g->members.count - first}};
}

void find_pools(cut_grid *g) {
  pooling s = {g, pool_allocate(g->pool, (size_t)g->count * sizeof *s.groups)};
  for (int n = 0; n < g->count; n++)
    s.groups[n] = (grouping){n, UNSET};
  for (int n = 0; n < g->count; n++)
    measure_group(&s, n);
  find_narrow_pieces(&s);
  form_groups(&s);
  spread_crowded_claims(&s);
  for (int n = 0; n < g->count; n++) {
    g->pieces[n].kept = has_pool(&s, s.groups[n].leader) ? 0 : share_not_lent(&s, n);
    g->pieces[n].gain = g->pieces[n].kept / g->pieces[n].size;
    if (has_pool(&s, n))
      add_pool(&s, n);
  }
}
