// Orders for qsort().
#ifndef FLOWINIT_ORDERING_H
#define FLOWINIT_ORDERING_H

// Of doubles, the least first.
static inline int by_size(const void *first, const void *second) {
  const double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

#endif
