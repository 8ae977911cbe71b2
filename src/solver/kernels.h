// Tells the back end which kernels a run will launch, so that a GPU compiles them all at once. One
// that it is not told of still runs, after a wait of its own.
#ifndef FLOWINIT_SOLVER_KERNELS_H
#define FLOWINIT_SOLVER_KERNELS_H

#include "problem/problem.h"
#include "state/storage.h"

// With those that any watcher may use, so that a new probe or picture compiles nothing.
bool compile_kernels(storage *, const problem *, report *);

// Those for a step that leaves a cell unphysical, which most runs never need.
void expect_corrections(storage *);

// Both into the cache, for a card such as "sm_90" that need not be here. `compiled` gets how many
// the cache lacked. With `merges`, they are those of a crew that does.
bool compile_ahead(const problem *, const char *architecture, bool merges, int *compiled, report *);

// The next kernel that has to be compiled takes all of the problem's with it.
void expect_kernels(storage *, const problem *);

#endif
