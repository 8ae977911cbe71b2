// The kinds of step beyond the plain one. Each is a whole step of a run from a config.
#ifndef FLOWINIT_BENCH_FLOWS_H
#define FLOWINIT_BENCH_FLOWS_H

#include "bench.h"

// On the same device as `like`. Close the flow whatever the result.
bool open_flow(flowinit_run **, const workload *, tile size, const storage *like, report *);
void close_flow(flowinit_run *);
storage *storage_of_flow(flowinit_run *);

// Takes the grid and the precision of --config, where the options name none.
bool follow_config(options *, report *);

// Queues the first step, which leaves its input as it is. Returns the tile used.
tile step_flow(flowinit_run *, tile);

// The step must leave every cell physical, and give the bits of the CPU with another tile, which
// the tests hold to exact solutions. A built-in flow must keep its mass, and is compared on a small
// grid. Sets the tile to that used.
bool verify_flow(const workload *, tile *, report *);

#endif
