// Names the cause behind libconfig's "syntax error", from the token at which it stopped.
#ifndef FLOWINIT_CONFIG_SYNTAX_ERROR_H
#define FLOWINIT_CONFIG_SYNTAX_ERROR_H

#include "repairs.h"

#define NAME_RULE "a name starts with a letter, and has only letters, digits and _"

// Returns false.
bool explain_syntax_error(const repaired_text *, const config_t *refused);

#endif
