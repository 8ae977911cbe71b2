// The names in `derived`: formulas of other quantities, each read on its first use.
#ifndef FLOWINIT_CONFIG_DERIVED_H
#define FLOWINIT_CONFIG_DERIVED_H

#include "reader.h"

reading_state read_derived(reader *, int index);

// A field, a built-in or a derived name in a formula.
name_status look_up_quantity(reader *, const char *name, formula_scope, formula_code *);

#endif
