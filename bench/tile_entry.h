// Sets one tile in a config's text, and leaves the rest as it is, comments and all.
#ifndef FLOWINIT_BENCH_TILE_ENTRY_H
#define FLOWINIT_BENCH_TILE_ENTRY_H

#include "abi/formulas.h"

// The new text, which the caller frees; or NULL, if compute.tiles.KEY cannot be set alone.
char *with_tile_entry(const char *text, const char *key, tile, const char *comment);

#endif
