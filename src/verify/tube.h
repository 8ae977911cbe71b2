// The exact solution of a problem's shock tube, on its grid.
#ifndef FLOWINIT_TUBE_H
#define FLOWINIT_TUBE_H

#include "problem/problem.h"

typedef struct {
  bool along_x;
  int length;    // in cells
  double *cells; // for each along the tube: the mean density, velocity_x, velocity_y and pressure
} tube_profile;

// Returns why the solution does not apply, or NULL. An oblique tube gets no cells; the caller frees
// those of any other. The time is above 0.
const char *solve_tube(const problem *, double time, tube_profile *, report *);

double centre_along_tube(const problem *, const tube_profile *, int cell);

#endif
