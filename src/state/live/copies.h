// A flow kept on its device, to go back to.
#ifndef FLOWINIT_STATE_COPIES_H
#define FLOWINIT_STATE_COPIES_H

#include "state/state.h"

typedef struct {
  char *arrays;     // on the device: each field's plane, the maps, and the initial edges
  flow_state facts; // of which only the time, the step and their like mean anything
} state_copy;

// Both are collective. Release the copy whatever the result.
bool copy_state(flow_state *, state_copy *, report *);
bool return_to_copy(flow_state *, const state_copy *, report *);
void release_copy(flow_state *, state_copy *);

#endif
