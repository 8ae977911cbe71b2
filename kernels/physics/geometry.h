// Axisymmetry, gravity and bodies, as a cell sees them.
//
// About the x axis, with r = y, the equations gain terms (Toro, section 1.6.3):
//
//     U_t + F_x + (r G)_r / r = (0, 0, p / r, 0).
//
// A row's curvature is k = dy / (2 r), so its north and south faces have 1 + k and 1 - k of its
// area.
#ifndef FLOWINIT_GEOMETRY_H
#define FLOWINIT_GEOMETRY_H

#include "real.h"

INLINE double radius_in_cells(const subdomain *sub, int j) {
  const int row = sub->first_row + j; // off the axis, one below the grid might lie on it
  return sub->inner_radius + ((row < 0 && sub->inner_radius > 0 ? 0 : row) + 0.5);
}

INLINE real curvature_of_row(const subdomain *sub, int j) {
  return sub->is_axisymmetric ? reciprocal((real)(2 * radius_in_cells(sub, j))) : 0;
}

// A cell's volume over its area.
INLINE double depth_of_row(const subdomain *sub, int j) {
  return sub->is_axisymmetric ? 6.283185307179586 * (radius_in_cells(sub, j) * sub->grid.dy) : 1;
}

// Gravity along x or y, times half a cell. Times the density, it is the hydrostatic rise in
// pressure from a cell's centre to its east or north face.
INLINE real half_fall(const subdomain *sub, presence gravity, int axis, ptrdiff_t at) {
  return gravity == VARYING ? ((const real *)sub->gravity.planes[axis])[at]
                            : (real)sub->gravity.uniform[axis];
}

INLINE bool is_solid(const subdomain *sub, ptrdiff_t at) {
  return sub->bodies.map && sub->bodies.map[at] == SOLID_CELL;
}

// NULL for a cell that is not in the band.
INLINE const band_cell *band_cell_at(const subdomain *sub, ptrdiff_t at) {
  return sub->bodies.map && sub->bodies.map[at] > 0 ? &sub->bodies.cells[sub->bodies.map[at] - 1]
                                                    : NULL;
}

// Whether any of these cells, or one beside them, may be solid or in the band.
INLINE bool is_near_bodies(const subdomain *sub, block cells) {
  const block all = sub->bodies.extent;
  return all.width > 0 && cells.i <= all.i + all.width && all.i <= cells.i + cells.width &&
         cells.j <= all.j + all.height && all.j <= cells.j + cells.height;
}

INLINE bool is_cut(const band_cell *c) { return c && c->area < 1; }

INLINE double gas_share(const subdomain *sub, ptrdiff_t at) {
  const band_cell *c = band_cell_at(sub, at);
  return c ? c->volume : !is_solid(sub, at);
}

#endif
