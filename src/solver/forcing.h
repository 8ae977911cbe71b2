// Finds the formula of gravity or of a source that is not finite. Both are collective.
#ifndef FLOWINIT_FORCING_H
#define FLOWINIT_FORCING_H

#include "state/state.h"

bool check_gravity(flow_state *, const problem *, report *);
bool check_sources(flow_state *, const problem *, double time,
                   report *); // of the state as it stands
void explain_bad_source(flow_state *, const problem *, report *);

#endif
