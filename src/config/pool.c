// Memory that is freed all at once, with the config.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "reader.h"

struct allocation {
  struct allocation *next;
  max_align_t bytes[];
};

void *pool_allocate(reader *r, size_t bytes) {
  struct allocation *fresh = allocate_or_fail(r->report, 1, sizeof *fresh + bytes);
  if (!fresh)
    longjmp(r->out_of_memory, 1);
  fresh->next = r->config->pool;
  r->config->pool = fresh;
  return fresh->bytes;
}

char *pool_format(reader *r, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = pool_allocate(r, size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

// The capacity is kept in front of the items.
void *pool_grow(reader *r, void *items, size_t count, size_t item_size) {
  if (items && count < *(size_t *)((max_align_t *)items - 1))
    return items;
  const size_t capacity = 2 * count + 16;
  max_align_t *header = pool_allocate(r, sizeof *header + capacity * item_size);
  *(size_t *)header = capacity;
  return items ? memcpy(header + 1, items, count * item_size) : header + 1;
}

void free_config(config *c) {
  while (c->pool) {
    struct allocation *next = c->pool->next;
    free(c->pool);
    c->pool = next;
  }
  *c = (config){0};
}
