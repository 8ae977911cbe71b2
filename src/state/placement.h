// Where a flow will live: a device for each rank, with room for its patch.
#ifndef FLOWINIT_PLACEMENT_H
#define FLOWINIT_PLACEMENT_H

#include "base/progress.h"
#include "state.h"

// Collective. Opens the state's device and chooses its patch and fields, but allocates nothing.
// Refuses a grid or a tile that does not fit the device.
bool place_state(flow_state *, const problem *, const compute_settings *, const ranks *,
                 const progress *, report *);

#endif
