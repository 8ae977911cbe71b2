// The maps of fields/maps.h. They are part of the state, since they hold its past.
#ifndef FLOWINIT_STATE_MAPS_H
#define FLOWINIT_STATE_MAPS_H

#include "problem/output_settings.h"
#include "state/state.h"

// Collective. They hold nothing yet.
bool open_maps(flow_state *, const output_settings *, report *);
size_t bytes_of_maps(const flow_state *);

// Collective. Takes in the state, if something other than a step has changed it. Before the first
// step, that starts them anew.
void bring_maps_up_to_date(flow_state *);

// They have been given those of the state as it stands, and no step is to follow.
static inline void keep_maps(flow_state *state) { state->maps.revision = state->revision; }

// Collective. For the step of a batch that leaves these planes.
void queue_maps(flow_state *, const planes *, const step_clock *after);

// The patch's rows of map n, packed.
void fetch_map(flow_state *, int n, double *values);
void send_map(flow_state *, int n, const double *values);

#endif
