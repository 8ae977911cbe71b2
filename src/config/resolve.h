// Defaults that depend on other keys, and checks across keys.
#ifndef FLOWINIT_CONFIG_RESOLVE_H
#define FLOWINIT_CONFIG_RESOLVE_H

#include "reader.h"

void resolve_name(reader *);
bool resolve_grid(reader *);
const char *path_of_initial_file(reader *, const char *given);
void resolve_config(reader *); // once every section has been read

#endif
