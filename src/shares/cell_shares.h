// A cell that an edge of the initial regions crosses holds every state by its share w of the cell's
// gas. With G = 1 / (gamma - 1), and s for a velocity, a fraction or a tracer,
//
//     rho = sum w rho,   rho s = sum w rho s,   G = sum w G,   G p = sum w G p.
//
// So mass, momentum and internal energy go by shares. The kinetic energy of the parts' motion
// against each other is left out, since it would raise the pressure along a slip line.
#ifndef FLOWINIT_CELL_SHARES_H
#define FLOWINIT_CELL_SHARES_H

#include "formula/regions.h"
#include "gas_parts.h"
#include "narrow_regions.h"
#include "region_bounds.h"

// What a thread needs to take the shares of one cell after another.
typedef struct {
  gas_cell gas;
  region_stack all, reaching; // the cell
  const double *base;
  unsigned narrow; // the values that need their means in it, though no edge may cross
  int profiles[POINT_VALUES], profile_count; // the values whose integrals must converge
  edge_bits bits;
  span lone_comparison;                 // if that alone makes the cell's edges
  branching by_outcome[TRUTH_BRANCHES]; // of that, where it is known
} sharing;

bool takes_shares(const problem *);

// Each returns whether there was all the memory that it needed.
bool open_sharing(sharing *, const problem *, const body_geometry *);
bool close_sharing(sharing *);
bool lack_memory_for_shares(report *);

// For a block of the whole grid, over `all.base`.
bool may_be_crossed(const sharing *, block cells);

// Replaces the cell's base by its mixture, and returns whether it is crossed or narrow. A bad state
// in any part makes the density NaN.
bool mix_cell(sharing *, const narrow_list *, crossed_cell *);

// The state beneath the regions in cell (i, j) of the whole grid, but for the file's values, and
// the point that stands for that cell's piece of this rank.
points base_of_cell(const problem *, const body_geometry *, int i, int j, int rank, point_states *);

// Visits each point that the cell's shares are taken at, until there is a failure. Returns whether
// those stand for its flow, and not just for its tracers.
typedef void share_visitor(const problem *, points, point_states base, report *);
bool visit_shares(const problem *, const body_geometry *, const narrow_list *, int i, int j,
                  int rank, const point_states *base, share_visitor *, report *);

#endif
