// Values as a config spells them.
#ifndef FLOWINIT_CONFIG_SYNTAX_SPELLING_H
#define FLOWINIT_CONFIG_SYNTAX_SPELLING_H

#include <stdio.h>

#include "base/pool.h"
#include "base/report.h"

short_text real_text(double);

// A quoted text takes up to four times its length, plus three.
void quote_into(char *quoted, const char *text);
const char *quoted(memory_pool *, const char *text);

// Those of `words` whose bits are set in `mask`.
void print_words(const char *const *words, unsigned mask, const char *between, FILE *);

#endif
