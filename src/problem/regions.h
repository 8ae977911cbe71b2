// Which values a region gives. Bit v of a mask stands for value v of GIVEN_VALUES.
#ifndef FLOWINIT_PROBLEM_REGIONS_H
#define FLOWINIT_PROBLEM_REGIONS_H

#include "problem.h"

enum {
  GIVES_DENSITY = 1,
  GIVES_VELOCITY = 2 | 4,
  GIVES_PRESSURE = 8,
  GIVES_TEMPERATURE = 1 << TEMPERATURE,
  GIVES_SHOCK = 1 << SHOCK_MACH | 1 << SHOCK_ANGLE
};

unsigned values_of(const compiled_region *);

int count_thermodynamic_values(unsigned mask);

// Whether two of the density, the pressure and the temperature are given.
bool is_whole_state(unsigned mask);

// Whether in every cell the initial regions replace, without reading the state, all the
// POINT_VALUES whose bits are set in `in_file`. Replacing both its density and its pressure counts
// as that: such regions were written to stand alone, and the velocities that they leave out are
// meant to be 0.
bool overwrites_file(const problem *, unsigned in_file);

#endif
