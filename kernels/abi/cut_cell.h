// The cells round the bodies, as the host works them out and the kernels read them.
//
// The list has the cut cells and a few rings of whole ones. Places are in cells from a cell's
// centre. Areas and volumes are shares of the whole cell's at its centre's radius, so that in
// axisymmetry they are those of the revolution.
// Neighbour 3 (dj + 1) + (di + 1) is cell (i + di, j + dj).
#ifndef FLOWINIT_ABI_CUT_CELL_H
#define FLOWINIT_ABI_CUT_CELL_H

#include "abi/types.h"

// One for each cell: these, or else 1 more than its place in the list.
typedef int32_t body_mark;
enum { SOLID_CELL = -1, PLAIN_CELL = 0 };

enum { NEIGHBOURS = 9, ITSELF = 4, CUT_CELL_WORK_BYTES = 640 };

typedef struct {
  bool slips;
  double temperature; // times the first gas's gas constant; 0 if the wall is adiabatic
  double velocity[2];
} wall_condition;

typedef struct {
  int i, j;
  double volume, area, centroid[2];   // of its gas; the area is that in the plane
  double curvature;                   // at that centroid, as grid/geometry.h defines it
  double aperture[4], face_centre[4]; // by side; the latter along the face

  int body; // whose wall it has, or -1
  wall_condition condition;
  double wall[2];                              // what the faces leave unclosed, along x and y
  double wall_area, normal[2], wall_centre[2]; // as a face's area across `spacing`; into the body

  unsigned stencil;             // the neighbours that its gas joins
  double offset[NEIGHBOURS][2]; // to their centroids
  double inverse[3];            // of the sum of the offsets' products: xx, xy and yy

  bool is_small;                    // it merges with some neighbours
  double share[NEIGHBOURS];         // of each one's gas that goes into that neighbourhood
  double merged_volume[NEIGHBOURS]; // the same, as a share of the neighbourhood's
  double merged_centroid[2];
} cut_cell;

// What the gas does to a cell's wall.
typedef struct {
  double force[2]; // per volume of the whole cell
  double pressure, shear_stress, heat_flux, normal_stress;
} wall_load;

typedef struct {
  body_mark *map;        // laid out as a plane's values are, with ghost cells
  const cut_cell *cells; // row by row, from ghost_depth rows below the patch
  const int *row_starts; // of its own rows in that list, and then their end
  int count;
  block extent;     // holds every cell that is not plain, ghost cells too
  void *work;       // CUT_CELL_WORK_BYTES for each
  wall_load *loads; // likewise
} cut_cell_list;

#endif
