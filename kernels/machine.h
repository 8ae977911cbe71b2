// What Linux tells of the processor and its memory.
#ifndef FLOWINIT_MACHINE_H
#define FLOWINIT_MACHINE_H

#include <stddef.h>

void read_processor_name(char *name, size_t size); // leaves it as it is if there is none
size_t reachable_cache(int threads);
size_t available_memory(void);
double cores_in_quota(void); // infinite if no cgroup limits the CPU time

#endif
