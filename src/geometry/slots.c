// The pieces that lie between two opposite walls too close together for the cells to show a
// viscous profile: see cut_cells/slots.h. The width is the walls' own, so a slot is the same at any
// slant, though a piece of it may have one wall or none.
#include <stdlib.h>

#include "cut_cells.h"

static const double WIDEST_SLOT = 2.0309; // in cells
static const double IN_LINE = 0.8753;     // the cosine of 29 degrees
static const double LEAST_CROSSING = 0.05, TIE = 1e-7;

// The nearest point of a wall, from a piece's centroid and in physical units.
typedef struct {
  const cut_face *face;
  vector direction;
  double distance;
} sighting;

typedef LIST_OF(sighting) sighting_list;

// `offset` is to the centroid of `piece`. No wall further than `bound` is of use.
static void sight_walls_of(cut_grid *g, int piece, vector offset, double bound,
                           sighting_list *walls) {
  const vector place = from_to(offset, g->plans[piece].shape.centroid);
  EACH_IN(n, g->plans[piece].faces) {
    const cut_face *face = &g->faces.items[n];
    if (!reflects(g, face))
      continue;
    const piece_border *b = &g->face_plans.items[n].border;
    const vector way = from_to(place, nearest_on_segment(place, b->from, b->to));
    const double depth = dot(way, pair(face->normal)), distance = magnitude_of(way);
    // Rounding gives the way no direction where a sliver's centroid nearly lies on the wall.
    const bool is_abreast = distance - depth < g->lines.tolerance;
    if (depth > 0 && distance < bound)
      APPENDED(g->pool, *walls) =
          (sighting){face, is_abreast ? pair(face->normal) : unit(way), distance};
  }
}

static vector offset_to(const cut_grid *g, const cut_neighbour *other) {
  return scaled(pair(other->offset), g->lines.least_size);
}

// Its own, its neighbours' and theirs.
static void sight_walls_near(cut_grid *g, int own, double bound, sighting_list *walls) {
  walls->count = 0;
  sight_walls_of(g, own, (vector){0, 0}, bound, walls);
  EACH_IN(n, g->pieces[own].neighbours) {
    const cut_neighbour *near = &g->neighbours.items[n];
    if (near->piece == UNSET)
      continue;
    sight_walls_of(g, near->piece, offset_to(g, near), bound, walls);
    EACH_IN(k, g->pieces[near->piece].neighbours) {
      const cut_neighbour *far = &g->neighbours.items[k];
      if (far->piece != UNSET &&
          (abs(near->step[0] + far->step[0]) > 1 || abs(near->step[1] + far->step[1]) > 1))
        sight_walls_of(g, far->piece, moved(offset_to(g, near), 1, offset_to(g, far)), bound,
                       walls);
    }
  }
}

// Infinite unless the first is a body's, and they are opposite and close enough.
static double width_between(const sighting *a, const sighting *b, vector cell) {
  const vector one = pair(a->face->normal), other = pair(b->face->normal);
  if (a->face->kind != ON_WALL || dot(a->direction, b->direction) > -IN_LINE ||
      dot(one, other) > -IN_LINE)
    return INFINITY;
  const vector across = unit(from_to(one, other));
  const double width = a->distance + b->distance;
  return width < WIDEST_SLOT * hypotenuse(across.x * cell.x, across.y * cell.y) ? width : INFINITY;
}

// Returns whether any two make a slot.
static bool find_narrowest(const sighting_list *walls, vector cell, sighting found[2]) {
  double least = INFINITY;
  found[0] = found[1] = (sighting){0};
  for (const sighting *a = walls->items; a < walls->items + walls->count; a++)
    for (const sighting *b = walls->items; b < walls->items + walls->count; b++)
      if (width_between(a, b, cell) < least) {
        least = width_between(a, b, cell);
        found[0] = *a;
        found[1] = *b;
      }
  return found[1].face != NULL;
}

// The mean for all pairs that tie with the narrowest, so that a mirrored slot has the mirrored one.
static vector direction_across(const sighting_list *walls, vector cell,
                               const sighting narrowest[2]) {
  const double bound = (1 + TIE) * (narrowest[0].distance + narrowest[1].distance);
  vector sum = {0, 0};
  for (const sighting *a = walls->items; a < walls->items + walls->count; a++)
    for (const sighting *b = walls->items; b < walls->items + walls->count; b++) {
      const vector across = from_to(a->direction, b->direction);
      if (width_between(a, b, cell) <= bound)
        sum = moved(sum, copysign(1, dot(across, narrowest[1].direction)), across);
    }
  return unit(sum);
}

static void make_slot(cut_grid *g, int own, const sighting walls[2], vector across) {
  cut_piece *p = &g->pieces[own];
  const double radius = centre_of_cell(g, p->i, p->j).y + g->plans[own].shape.centroid.y;
  double radii[2];
  for (int n = 0; n < 2; n++)
    radii[n] = g->problem->grid.geometry == AXISYMMETRIC
                   ? fmax(radius + walls[n].distance * walls[n].direction.y, 0)
                   : 1;
  p->slot = (slot_walls){.per_width = g->lines.least_size / (walls[0].distance + walls[1].distance),
                         .side = walls[1].face->kind == AT_SIDE ? walls[1].face->beyond : UNSET};
  for (int n = 0; n < 2; n++) {
    p->slot.conditions[n] = walls[n].face->condition;
    p->slot.areas[n] = 2 * radii[n] / (radii[0] + radii[1]);
  }
  p->slot.along[0] = -across.y;
  p->slot.along[1] = across.x;
  EACH_IN(n, g->plans[own].faces) {
    cut_face *face = &g->faces.items[n];
    face->lines_slot = reflects(g, face) && fabs(dot(pair(face->normal), across)) > IN_LINE;
  }
}

// How far the pressure falls along the slot between a face's centroids, for each share of the flow
// that crosses it.
static double path_along(const cut_face *face, vector along) {
  return fabs(dot(from_to(pair(face->arms[1]), pair(face->arms[0])), along)) /
         fmax(fabs(dot(pair(face->normal), along)), LEAST_CROSSING);
}

// Each of a face's pieces bears the friction of a part of that, by its arm. A side's face has one.
static void find_paths(const cut_grid *g, cut_face *face) {
  const double arms[] = {magnitude_of(pair(face->arms[0])), magnitude_of(pair(face->arms[1]))};
  face->slot_paths[0] = 2 * arms[0];
  for (int n = 0; n < 2 && face->kind == BETWEEN_PIECES; n++)
    face->slot_paths[n] =
        path_along(face, pair(g->pieces[n ? face->beyond : face->piece].slot.along)) * arms[n] /
        (arms[0] + arms[1]);
}

void find_slots(cut_grid *g) {
  sighting_list walls = {0};
  for (int own = 0; own < g->count && is_viscous(g->problem); own++) {
    const cut_piece *p = &g->pieces[own];
    const vector cell = size_of_cell(g, p->i, p->j);
    sighting narrowest[2];
    if (p->is_on_rim)
      continue;
    sight_walls_near(g, own, WIDEST_SLOT * fmax(cell.x, cell.y), &walls);
    if (find_narrowest(&walls, cell, narrowest))
      make_slot(g, own, narrowest, direction_across(&walls, cell, narrowest));
  }
  for (int n = 0; n < g->faces.count; n++)
    find_paths(g, &g->faces.items[n]);
}
