#include "subdomain.h"

#include <math.h>

subdomain subdomain_of(const config *c, span rows, int ghost_depth) {
  const mesh *m = &c->mesh;
  subdomain sub = {.grid = *m,
                   .first_row = rows.first,
                   .rows = rows.count,
                   .ghost_depth = ghost_depth,
                   .mixture = c->mixture};
  // Nothing flows along a direction one cell wide, whatever its sides.
  for (int s = 0; s < SIDE_COUNT; s++)
    sub.sides[s] =
        (s < BOTTOM ? m->nx : m->ny) == 1 ? SIDE_OUTFLOW : (side_kind)c->boundary[s].kind;
  const bool shares_wrap = rows.count < m->ny && sub.sides[TOP] == SIDE_PERIODIC;
  if (rows.first > 0 || shares_wrap)
    sub.sides[BOTTOM] = SIDE_RANK;
  if (rows.first + rows.count < m->ny || shares_wrap)
    sub.sides[TOP] = SIDE_RANK;
  sub.spacing = m->nx == 1 ? m->dy : m->ny == 1 ? m->dx : fmin(m->dx, m->dy);
  sub.weight_x = m->nx == 1 ? 0 : sub.spacing / m->dx;
  sub.weight_y = m->ny == 1 ? 0 : sub.spacing / m->dy;
  return sub;
}
