// Choosing and opening a back end.
#ifndef FLOWINIT_DEVICE_H
#define FLOWINIT_DEVICE_H

#include "base/ranks.h"
#include "problem/compute_settings.h"
#include "problem/problem.h"
#include "storage.h"

// For the CPU's kernels, on this rank's rows.
int threads_for_grid(const problem *, const compute_settings *, const ranks *);

// If `auto` ends on the CPU, `why_not_gpu` gets a line for the user, and otherwise "". It is a
// warning if there is a GPU.
bool open_device(storage *, backend_choice, precision_choice, int gpu, int threads, report *,
                 report *why_not_gpu);
void close_device(storage *);

// Refuses a tile that the kernel cannot run, naming the nearest that it can.
bool check_tile(const storage *, kernel_id, int passes, tile, const char *label, report *);

#endif
