// The quantities that a config can name, as formula code: fields, built-ins and derived ones.
#ifndef FLOWINIT_CONFIG_QUANTITIES_H
#define FLOWINIT_CONFIG_QUANTITIES_H

#include "reader.h"

bool is_built_in_quantity(const char *name);

// These two know the fields and the built-ins.
bool is_own_quantity(const config *, const char *name);
name_status look_up_own_quantity(reader *, const char *name, formula_code *);

void suggest_quantities(const reader *, suggestion *);

// Any quantity, once `derived` has been read; or a complaint about `path`.
bool find_quantity(reader *, const origin *, const char *path, const char *name, quantity *);
quantity field_quantity(reader *, int number);

#endif
