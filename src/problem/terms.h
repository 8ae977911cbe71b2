// Compiles a problem's sources and viscosities into the routines of abi/routines.h, and finds the
// terms of its sources and sides that depend on time.
#ifndef FLOWINIT_PROBLEM_TERMS_H
#define FLOWINIT_PROBLEM_TERMS_H

#include "formula/compiler.h"
#include "problem.h"

// Puts code onto the end of the problem's program, or complains.
typedef bool code_keeper(void *owner, formula_code, span *added);

// Once all else is resolved. Returns false if a routine holds too many values at once.
bool compile_terms(problem *, memory_pool *, code_keeper *, void *owner);

#endif
