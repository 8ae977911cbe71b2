// The problem's formulas, and what is compiled from them, on the device.
#ifndef FLOWINIT_STATE_FORMULAS_H
#define FLOWINIT_STATE_FORMULAS_H

#include "state/state.h"

// In place of those of `before`, which is all zeros at first. Only what differs is sent, and a
// failure shows when the device is next finished.
void send_formulas(flow_state *, const problem *before, report *);
void release_formulas(flow_state *);

// Whether its plane holds this factor of place already. If not, the caller must store it.
bool holds_factor(flow_state *, stored_factor, report *);

#endif
