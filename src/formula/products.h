// A node of a graph, taken apart as a product.
#ifndef FLOWINIT_FORMULA_PRODUCTS_H
#define FLOWINIT_FORMULA_PRODUCTS_H

#include "graph.h"

// Where a guard is 0, the product is 0 even if another of its parts is NaN.
typedef enum { MULTIPLIES, DIVIDES, GUARDS } part_role;

typedef struct {
  node *value;
  part_role role;
} product_part;

typedef struct {
  product_part *parts; // in the order in which they were written
  int count;
} product;

// It goes through signs, quotients, && and a ?: that has a 0.
void add_parts(graph *, node *, part_role, product *);
void add_part(graph *, node *, part_role, product *); // as it is

// Of the parts whose `depends` has its bit set in `kinds`, and that are not NULL.
node *product_of(graph *, product, unsigned kinds);

// 1 where the node is taken as true, and otherwise 0.
node *truth_of(graph *, node *);

#endif
