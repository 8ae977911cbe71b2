// Defaults and checks for what a run puts out: fields, pictures, probes, lines and the history.
#ifndef FLOWINIT_CONFIG_WATCHING_H
#define FLOWINIT_CONFIG_WATCHING_H

#include "reader.h"

// Once the output and the grid have been read well.
void resolve_watching(reader *);

#endif
