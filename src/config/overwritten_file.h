// Whether the regions leave anything of `initial.file`.
#ifndef FLOWINIT_CONFIG_OVERWRITTEN_FILE_H
#define FLOWINIT_CONFIG_OVERWRITTEN_FILE_H

#include "settings.h"

// Whether in every cell they replace, without reading the state, all the POINT_VALUES whose bits
// are set in `in_file`. Replacing both its density and its pressure counts as that: such regions
// were written to stand alone, and the velocities that they leave out are meant to be 0.
bool overwrites_file(const config *, unsigned in_file);

#endif
