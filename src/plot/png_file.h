// Writes a canvas as a PNG with a palette.
#ifndef FLOWINIT_PLOT_PNG_FILE_H
#define FLOWINIT_PLOT_PNG_FILE_H

#include "base/files.h"
#include "canvas.h"

bool write_png(const canvas *, const file_name *, report *);

#endif
