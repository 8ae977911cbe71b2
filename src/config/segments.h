// What kind of side a boundary's segment is, and whether it gives what that kind needs.
#ifndef FLOWINIT_SEGMENTS_H
#define FLOWINIT_SEGMENTS_H

#include "reader.h"

// Complains, and returns SIDE_NONE, if the segment's type and its values do not go together.
side_kind kind_of_segment(reader *, const region *, unsigned values, const origin *,
                          const char *path);

void check_sides(reader *);

#endif
