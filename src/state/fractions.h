// Setting the mass fractions, which must go together.
#ifndef FLOWINIT_FRACTIONS_H
#define FLOWINIT_FRACTIONS_H

#include "state.h"

// Sets the fields that values[n] is not NULL for. Fractions that are not given follow from those
// that are, as in a region. Collective; if they are refused, nothing changes.
bool set_state(flow_state *, const double *const values[MAX_FIELDS], report *);

#endif
