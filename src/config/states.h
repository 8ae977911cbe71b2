// What the states of regions, segments and the shock tube may give together. Bit v of a mask stands
// for value v of GIVEN_VALUES.
#ifndef FLOWINIT_CONFIG_STATES_H
#define FLOWINIT_CONFIG_STATES_H

#include "problem/regions.h"
#include "reader.h"

// Fills in the compiled region's values, or complains.
bool compile_state(reader *, const region *, const origin *, const char *path, compiled_region *);

// Works out both sides' POINT_VALUES, once the gases are known.
void resolve_tube_states(reader *);

#endif
