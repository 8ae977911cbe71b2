// Derivatives of a graph's nodes, in forward mode (Wengert 1964). Conditions have none.
#ifndef FLOWINIT_FORMULA_DERIVATIVES_H
#define FLOWINIT_FORMULA_DERIVATIVES_H

#include "graph.h"

// Seed the rewriting with the inputs' own derivatives. Other than exp, a function counts by its
// secant over a step of `nudge`, which stays finite where its slope does not.
node *derivative_of(rewriting *, node *nudge, node *);

#endif
