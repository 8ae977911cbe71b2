// What the walls of a piece and of its neighbours make together: a corner that hems its gas in, or
// a bend that the gas must round.
#include "cut_cells.h"

static const double ACUTE = 0.6503, PARALLEL = 5.03e-4; // for walls that meet at 81 and 2.6 degrees
static const double LEAST_PARTING = 1e-7; // above rounding, for the two faces of a line
static const double FULL_BEND = 0.03;     // what a radius of about 3.5 cells cancels of the normals
static const double HOLLOW = 0.1;         // a parting that leaves nothing of a bend

typedef struct {
  vector place, normal; // the former from the piece's centroid
  double area;          // in the plane, where the axis counts as the mirror that it is
} nearby_wall;

typedef LIST_OF(nearby_wall) wall_list;

static void add_walls_of(cut_grid *g, int piece, vector offset, wall_list *walls) {
  EACH_IN(n, g->plans[piece].faces) {
    const cut_face *face = &g->faces.items[n];
    const piece_border *border = &g->face_plans.items[n].border;
    if (reflects(g, face))
      APPENDED(g->pool, *walls) =
          (nearby_wall){moved(offset, 1, pair(face->arms[0])), pair(face->normal),
                        distance(border->from, border->to)};
  }
}

static void keep_facing_walls(wall_list *walls) {
  int kept = 0;
  for (int n = 0; n < walls->count; n++)
    if (dot(walls->items[n].normal, walls->items[n].place) > 0)
      walls->items[kept++] = walls->items[n];
  walls->count = kept;
}

typedef struct {
  double area;
  vector net;     // the sum of the normals, by area
  dyad products;  // likewise
  double parting; // above 0 if two have gas between them, as the sides of a nose or a tip have not
} wall_sums;

static wall_sums sums_over(const wall_list *walls) {
  wall_sums sums = {0};
  for (int n = 0; n < walls->count; n++) {
    const nearby_wall *wall = &walls->items[n];
    sums.area += wall->area;
    sums.net = moved(sums.net, wall->area, wall->normal);
    add_products(&sums.products, scaled(wall->normal, wall->area), wall->normal);
    for (const nearby_wall *other = walls->items; other < wall; other++)
      sums.parting = fmax(sums.parting, dot(from_to(wall->normal, other->normal),
                                            from_to(wall->place, other->place)));
  }
  return sums;
}

static double bend_of(wall_sums all) {
  return fmin(fmax(1 - magnitude_of(all.net) / all.area, 0) / FULL_BEND, 1) *
         fmax(1 - all.parting / HOLLOW, 0);
}

static bool hems_in(wall_sums facing, bool is_tight) {
  const dyad s = facing.products;
  const bool is_corner = s.xx * s.yy - s.xy * s.xy > PARALLEL * facing.area * facing.area &&
                         facing.parting > LEAST_PARTING;
  return magnitude_of(facing.net) < ACUTE * facing.area && (is_tight || is_corner);
}

void survey_surroundings(cut_grid *g) {
  wall_list walls = {0};
  for (int own = 0; own < g->count; own++) {
    walls.count = 0;
    add_walls_of(g, own, (vector){0, 0}, &walls);
    EACH_IN(n, g->pieces[own].neighbours) {
      const cut_neighbour *other = &g->neighbours.items[n];
      if (other->piece != UNSET)
        add_walls_of(g, other->piece, pair(other->offset), &walls);
    }
    const wall_sums all = sums_over(&walls);
    EACH_IN(n, g->plans[own].faces) {
      if (g->faces.items[n].kind == ON_WALL)
        g->faces.items[n].bend = bend_of(all);
    }
    keep_facing_walls(&walls);
    g->plans[own].is_hemmed_in = hems_in(sums_over(&walls), g->pieces[own].gap > 0);
  }
}
