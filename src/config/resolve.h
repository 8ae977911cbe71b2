// Defaults that depend on other keys, and checks across keys.
#ifndef FLOWINIT_CONFIG_RESOLVE_H
#define FLOWINIT_CONFIG_RESOLVE_H

#include "reader.h"

bool resolve_grid(reader *);
void resolve_config(reader *); // once every section has been read

#endif
