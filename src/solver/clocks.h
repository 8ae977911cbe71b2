// The clocks of a batch, between the device, the host and the ranks. All of these are collective.
#ifndef FLOWINIT_CLOCKS_H
#define FLOWINIT_CLOCKS_H

#include "state/state.h"

enum { MAX_BATCH = 256 };

// Brings clocks to the host, with the speeds and the repairs of all ranks. A failed device stops
// them all.
void gather_clocks(flow_state *, step_clock *to, const step_clock *from, int count);

// With several ranks, makes a clock on the device the same on all, and returns it.
step_clock share_clock(flow_state *, step_clock *);

#endif
