// Which neighbours each cell of the band fits its slopes to, and which a small one merges with.
#ifndef FLOWINIT_NEIGHBOURHOODS_H
#define FLOWINIT_NEIGHBOURHOODS_H

#include "cut_cells.h"

// While the measures are planar. A small cell with too little gas in reach is closed.
void choose_neighbourhoods(cut_grid *);

// Once the cells have their volumes.
void weigh_neighbourhoods(cut_grid *);

#endif
