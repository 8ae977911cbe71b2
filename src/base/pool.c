#include "pool.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct allocation {
  struct allocation *next;
  max_align_t bytes[];
};

void *pool_allocate(memory_pool *pool, size_t bytes) {
  struct allocation *fresh = allocate_or_fail(pool->report, 1, sizeof *fresh + bytes);
  if (!fresh)
    longjmp(pool->out_of_memory, 1);
  fresh->next = pool->allocations;
  pool->allocations = fresh;
  return fresh->bytes;
}

char *pool_format(memory_pool *pool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = pool_allocate(pool, size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

char *pool_lower_case(memory_pool *pool, const char *text) {
  char *lower = pool_format(pool, "%s", text);
  for (char *letter = lower; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  return lower;
}

// The capacity is kept in front of the items.
void *pool_grow(memory_pool *pool, void *items, size_t count, size_t item_size) {
  if (items && count < *(size_t *)((max_align_t *)items - 1))
    return items;
  const size_t capacity = 2 * count + 16;
  max_align_t *header = pool_allocate(pool, sizeof *header + capacity * item_size);
  *(size_t *)header = capacity;
  return items ? memcpy(header + 1, items, count * item_size) : header + 1;
}

void free_allocations(struct allocation *first) {
  while (first) {
    struct allocation *next = first->next;
    free(first);
    first = next;
  }
}
