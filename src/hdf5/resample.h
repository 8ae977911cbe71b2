// Fields from a file of another resolution. Each cell takes the mean of the conserved fields over
// the file's cells that it overlaps, so totals are kept and no new extreme appears.
#ifndef FLOWINIT_HDF5_RESAMPLE_H
#define FLOWINIT_HDF5_RESAMPLE_H

#include "field_file.h"

void resample_fields(const field_file *, storage *, report *); // fills every plane

#endif
