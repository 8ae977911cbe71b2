// The factors of the sources and the viscosity on the device, and which formula is at fault when
// one is. The functions that return bool are collective.
#ifndef FLOWINIT_SOLVER_TERMS_H
#define FLOWINIT_SOLVER_TERMS_H

#include "state/state.h"

// factors.c

// Once the state is allocated, and whenever its formulas have changed.
bool store_place_factors(flow_state *, const problem *, report *);

// For the context's stage, once the step's length is known.
void store_timed_factors(flow_state *, const context *);

// forcing.c. These refuse a formula that is not finite in the state as it stands.
bool check_gravity(flow_state *, const problem *, report *);
bool check_sources(flow_state *, const problem *, report *);
bool check_viscosity(flow_state *, const problem *, const planes *, report *); // or in those planes

// Names a source that is not finite, or else the stiffest. It returns false.
bool blame_sources(flow_state *, const problem *, report *);

#endif
