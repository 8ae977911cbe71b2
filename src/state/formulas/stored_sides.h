// The sides' stored states on the device: see boundary/stored_states.h.
#ifndef FLOWINIT_STATE_STORED_SIDES_H
#define FLOWINIT_STATE_STORED_SIDES_H

#include "state/storage.h"

bool stores_any_side(const context *);

// Once it is known which sides have fluxes.
void allocate_stored_sides(storage *);
void release_stored_sides(storage *);

// Once the sides are divided, and whenever the formulas have changed. A failure of the device shows
// when it is next finished.
void renew_stored_sides(storage *);

#endif
