// A body's coordinate file, as airfoil collections and spreadsheets write it.
#ifndef FLOWINIT_OUTLINE_FILE_H
#define FLOWINIT_OUTLINE_FILE_H

#include "reader.h"

// Complains, and returns no points, if it cannot be understood.
point_list read_outline_file(reader *, const origin *named_at, const char *path);

#endif
