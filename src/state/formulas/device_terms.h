// The problem's formulas, and what is compiled from them, on the device.
#ifndef FLOWINIT_STATE_DEVICE_TERMS_H
#define FLOWINIT_STATE_DEVICE_TERMS_H

#include "problem/problem.h"
#include "state/storage.h"

typedef LIST_OF(instruction) held_factor;

// The program, and the lists of compiled_terms that steps read.
typedef struct {
  program program;
  double *numbers, *planes;
  factor_list of_time, moving; // the latter in the host's memory
  timed_term_list timed;
  held_factor *held; // for each plane, in the host's memory
  int plane_count;
} device_terms;

// In place of those of `before`, which is all zeros at first. Only what differs is sent, and a
// failure of the device shows when it is next finished.
void send_formulas(device_terms *, storage *, const problem *before, const problem *now, report *);
void release_formulas(device_terms *, storage *);

// Whether its plane holds this factor of place already. If not, the caller must store it.
bool holds_factor(device_terms *, const problem *, stored_factor, report *);

#endif
