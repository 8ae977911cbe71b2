// How much of the machine's stack a formula's code needs, and the order that needs least.
#ifndef FLOWINIT_FORMULA_STACK_H
#define FLOWINIT_FORMULA_STACK_H

#include "types.h"

// For the expression from `first` up to `end`.
int stack_needed(const instruction *code, int first, int end);

// The three parts of c ? a : b start at these places. Moves b to the front if that saves stack, as
// it does all along a chain, and returns the operation that finishes the selection.
opcode order_selection(instruction *code, int condition, int if_true, int if_false, int end);

#endif
