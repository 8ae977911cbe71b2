// Defaults and checks for the bodies, and for the geometry that they lie in.
#ifndef FLOWINIT_CONFIG_BODIES_H
#define FLOWINIT_CONFIG_BODIES_H

#include "reader.h"

// These need the gases, the grid and the sides to have been read well.
void resolve_bodies(reader *);
void resolve_axis(reader *);

#endif
