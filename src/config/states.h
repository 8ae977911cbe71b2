// What the states of regions, segments and the shock tube may give together. Bit v of a mask stands
// for value v of GIVEN_VALUES.
#ifndef FLOWINIT_CONFIG_STATES_H
#define FLOWINIT_CONFIG_STATES_H

#include "reader.h"

enum {
  GIVES_DENSITY = 1,
  GIVES_VELOCITY = 2 | 4,
  GIVES_PRESSURE = 8,
  GIVES_TEMPERATURE = 1 << TEMPERATURE,
  GIVES_SHOCK = 1 << SHOCK_MACH | 1 << SHOCK_ANGLE
};

unsigned values_of(const compiled_region *);

// Whether two of the density, the pressure and the temperature are given.
bool is_whole_state(unsigned mask);

// Fills in the compiled region's values, or complains.
bool compile_state(reader *, const region *, const origin *, const char *path, compiled_region *);

// Works out both sides' POINT_VALUES, once the gases are known.
void resolve_tube_states(reader *);

#endif
