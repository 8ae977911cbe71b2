// What Linux tells of the processor and its memory.
#ifndef FLOWINIT_CPU_MACHINE_H
#define FLOWINIT_CPU_MACHINE_H

#include <stddef.h>

void read_processor_name(char *name, size_t size); // leaves it as it is if there is none
size_t reachable_cache(int threads);
size_t available_memory(void);

#endif
