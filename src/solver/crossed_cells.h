// The cells that an edge of the initial regions crosses. Each holds every state by its share w of
// the cell's gas. With G = 1 / (gamma - 1), and s for a velocity, a fraction or a tracer,
//
//     rho = sum w rho,   rho s = sum w rho s,   G = sum w G,   G p = sum w G p.
//
// So mass, momentum and internal energy go by shares. The kinetic energy of the parts' motion
// against each other is left out, since it would raise the pressure along a slip line.
//
// The host works them out, in double precision, at a cost that grows only with their number.
#ifndef FLOWINIT_CROSSED_CELLS_H
#define FLOWINIT_CROSSED_CELLS_H

#include "formula/regions.h"
#include "geometry/geometry.h"
#include "state/storage.h"

typedef LIST_OF(crossed_cell) crossed_list;

bool takes_shares(const problem *);

// Adds those of a block of the patch. With `initial.file`, its planes must hold the file's fields.
void find_crossed_cells(storage *, const problem *, const body_geometry *, block, int threads,
                        crossed_list *, report *);

// Writes them to the planes, unless there has been a failure, and frees the list.
void store_crossed_list(storage *, crossed_list *, report *);

// The state beneath the regions in cell (i, j) of the whole grid, but for the file's values, and
// the point that stands for that cell.
points base_of_cell(const problem *, const body_geometry *, int i, int j, point_states *);

// Visits each point that the cell's shares are taken at, until there is a failure. Returns whether
// those stand for its flow, and not just for its tracers.
typedef void share_visitor(const problem *, points, point_states base, report *);
bool visit_shares(const problem *, const body_geometry *, int i, int j, const point_states *base,
                  share_visitor *, report *);

#endif
