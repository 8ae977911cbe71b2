// A body's wall as a CSV file: a row for each cell's piece of it.
#ifndef FLOWINIT_OUTPUT_SURFACE_TABLE_H
#define FLOWINIT_OUTPUT_SURFACE_TABLE_H

#include "file_names.h"
#include "geometry/cut_cells.h"

// `loads` has one for each cell of the band.
bool write_surface_table(const config *, int body, const cut_grid *, const wall_load *loads,
                         report *);

#endif
