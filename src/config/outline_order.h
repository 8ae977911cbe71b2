// Lednicer's order, which lists both surfaces of a wing section from the same edge.
#ifndef FLOWINIT_OUTLINE_ORDER_H
#define FLOWINIT_OUTLINE_ORDER_H

#include "base/pool.h"
#include "settings.h"

double distance_between(const double a[2], const double b[2]);

// Whether the first "point" is the counts of two such surfaces, which follow it.
bool starts_with_counts(point_list);
// Whether two such surfaces start at the first point, with no counts.
bool starts_with_nose(point_list);

// The points once round the outline, without any counts. A list in another order is only copied.
point_list in_one_loop(memory_pool *, point_list);

#endif
