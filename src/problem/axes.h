// The cells along each axis: the edges of a stretched one, and the margins beyond open sides.
#ifndef FLOWINIT_PROBLEM_AXES_H
#define FLOWINIT_PROBLEM_AXES_H

#include "base/pool.h"
#include "problem.h"

// stretching.c. For an axis that some entry of `grid.fine` names.

// It may be far too many to lay out.
double count_stretched_cells(const problem *, int axis, bool is_periodic, memory_pool *);

// The count + 1 edges, from the domain's centre.
const double *stretched_edges(const problem *, int axis, bool is_periodic, memory_pool *);

// axes.c

// Gives the mesh its tables, once the sides and gravity are known.
void lay_out_axes(problem *, memory_pool *);

// The domain with its margins along those axes whose bits are set.
mesh mesh_with_margins(mesh, unsigned axes);
enum { BOTH_AXES = 3 };

// As a step sees it: its mesh takes in the margins.
problem problem_with_margins(const problem *);

// Its open sides take the local rule.
problem problem_without_margins(const problem *);

// Whether nothing but the state can make the flow vary along an axis, whose sides both have
// margins. While the state does not, those need no steps.
bool may_spare_margins(const problem *, int axis);

// Edge n of the domain, as files have it.
double edge_of_domain(const problem *, int axis, int n);

#endif
