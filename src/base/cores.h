// How many cores a process may keep busy, and how many threads it starts on them.
#ifndef FLOWINIT_CORES_H
#define FLOWINIT_CORES_H

#include <sched.h>
#include <stdint.h>

// Undoes a binding that only the launcher's default asked for, if it leaves cores idle. Call it
// before any thread is started.
void leave_default_binding(void);

cpu_set_t own_cores(void);

// This process's share, when `sharers` of them have `pooled` cores and one CPU quota between them.
int share_of_cores(int pooled, int sharers);

// The same, for a process that cannot ask the others what they have.
int cores_of_lone_process(void);

// The one source of a number of threads. It is `asked` if that is positive, or else what
// OMP_NUM_THREADS says, or else one for each core, but no more than `most_useful`.
int choose_threads(int64_t asked, int cores, double most_useful);

#endif
