// Zeroed memory that is freed all at once.
#ifndef FLOWINIT_POOL_H
#define FLOWINIT_POOL_H

#include <setjmp.h>
#include <stddef.h>

#include "report.h"

// Running out of memory is reported, and jumps to `out_of_memory`, which the owner has set.
typedef struct {
  struct allocation *allocations;
  report *report;
  jmp_buf out_of_memory;
} memory_pool;

void *pool_allocate(memory_pool *, size_t bytes);
char *pool_format(memory_pool *, const char *format, ...) PRINTF_LIKE(2);
char *pool_lower_case(memory_pool *, const char *text);
// Makes room for one more in an array that only this function has allocated.
void *pool_grow(memory_pool *, void *items, size_t count, size_t item_size);

void free_allocations(struct allocation *);

// Makes room at the end of a list, and is that item. A list that is emptied keeps its room.
#define APPENDED(pool, list)                                                                       \
  (*((list).items = pool_grow(pool, (list).items, (size_t)(list).count, sizeof *(list).items),     \
     &(list).items[(list).count++]))

#endif
