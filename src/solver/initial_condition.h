// The config's shock tube and regions.
#ifndef FLOWINIT_INITIAL_CONDITION_H
#define FLOWINIT_INITIAL_CONDITION_H

#include "state/state.h"

// Queues the kernel that fills the planes. With `initial.file`, they must hold its fields already.
void apply_initial_condition(flow_state *, const config *);

// Collective. Refuses a state that is not physical, naming the region and the value at fault.
bool check_initial_condition(flow_state *, const config *, report *);

#endif
