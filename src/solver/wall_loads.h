// The forces on the bodies, and the loads along their walls, in the state as it stands.
#ifndef FLOWINIT_WALL_LOADS_H
#define FLOWINIT_WALL_LOADS_H

#include "state/quantities.h"

// Queues each row's part of each body's LOAD_PARTS, as reduce_down_rows takes them.
// Quantities must have been prepared for these planes.
void queue_forces(flow_state *, const problem *, const planes *, const evaluation *,
                  double *row_forces);

// These two are collective.
bool measure_forces(flow_state *, const problem *, double forces[MAX_BODIES][LOAD_PARTS], report *);

// One for each of the whole grid's faces, on every rank. The caller frees them.
wall_load *gather_wall_loads(flow_state *, const problem *, report *);

// Collective. One for each face of the domain's side, as boundary/side_loads.h has them. Free it.
wall_load *gather_side_loads(flow_state *, side, report *);

// coefficients.c. For a problem with a stream.
enum { LIFT, DRAG, MOMENT, COEFFICIENTS };
extern const char *const coefficient_names[COEFFICIENTS];
void find_coefficients(const problem *, const body_geometry *, int body,
                       const double loads[LOAD_PARTS], double found[COEFFICIENTS]);

#endif
