// Which gas in the four cells round a point belongs with it, where a wall may pass between them.
#include <math.h>

#include "geometry.h"

// The gas at a point: a piece, or UNSET in a plain cell.
typedef struct {
  int i, j, piece;
  vector place; // from that cell's centre
} home_gas;

// The nearest in the four cells. Returns false if they have none.
static bool find_home(const cut_grid *g, vector point, const int columns[2], const int rows[2],
                      home_gas *home) {
  double least = INFINITY;
  for (int n = 0; n < CORNERS; n++) {
    const int i = columns[n % 2], j = rows[n / 2];
    const vector size = size_of_cell(g, i, j), direct = from_to(centre_of_cell(g, i, j), point);
    double place[] = {direct.x, direct.y};
    for (int axis = 0; axis < 2; axis++)
      if (g->lines.axes[axis].is_periodic)
        place[axis] =
            remainder(place[axis], g->lines.axes[axis].range[1] - g->lines.axes[axis].range[0]);
    const span pieces =
        kind_of_cell(g, i, j) == PLAIN_KIND ? (span){UNSET, 1} : pieces_in_cell(g, i, j);
    EACH_IN(piece, pieces) {
      const vector at = {place[0], place[1]};
      const double gap = piece == UNSET ? hypotenuse(fmax(fabs(at.x) - size.x / 2, 0),
                                                     fmax(fabs(at.y) - size.y / 2, 0))
                                        : distance_to_piece(g, piece, at);
      if (gap < least)
        *home = (home_gas){i, j, piece, at};
      least = fmin(least, gap);
    }
  }
  return least < INFINITY;
}

// That of the piece in cell (i, j) which the home's gas joins, or the nearest of several; or UNSET.
static int joined_rank(const cut_grid *g, const home_gas *home, int i, int j) {
  if (home->piece == UNSET)
    return 0;
  const cut_piece *own = &g->pieces[home->piece];
  if (i == own->i && j == own->j)
    return own->rank;
  const vector arm =
      scaled(from_to(g->plans[home->piece].shape.centroid, home->place), 1 / g->lines.least_size);
  double least = INFINITY;
  int rank = UNSET;
  EACH_IN(n, own->neighbours) {
    const cut_neighbour *other = &g->neighbours.items[n];
    const double gap = distance(arm, (vector){other->offset[0], other->offset[1]});
    int column = own->i, row = own->j;
    step_to_cell(g, other->step, &column, &row);
    if (column != i || row != j || gap >= least)
      continue;
    least = gap;
    rank = other->piece == UNSET ? 0 : g->pieces[other->piece].rank;
  }
  return rank;
}

void join_corners(const body_geometry *geometry, vector point, const int columns[2],
                  const int rows[2], int joined[CORNERS]) {
  const cut_grid *g = &geometry->grid;
  bool is_plain = true;
  for (int n = 0; n < CORNERS && geometry->pool; n++)
    is_plain &= kind_of_cell(g, columns[n % 2], rows[n / 2]) == PLAIN_KIND;
  home_gas home = {.piece = UNSET};
  const bool has_gas = is_plain || find_home(g, point, columns, rows, &home);
  for (int n = 0; n < CORNERS; n++)
    joined[n] = has_gas ? joined_rank(g, &home, columns[n % 2], rows[n / 2]) : UNSET;
}
