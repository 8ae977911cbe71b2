// Writes KEY=VALUE as config text.
#ifndef FLOWINIT_CONFIG_OVERRIDE_H
#define FLOWINIT_CONFIG_OVERRIDE_H

#include "repairs.h"

// "a.b=value" is read as "a = { b = value }", with the quotes or brackets that the key calls for.
// An index, as in "a[1].b=value", goes into the text's `steps`.
bool repair_override(repaired_text *, const char *assignment);

#endif
