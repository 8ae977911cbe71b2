// FNV-1a (Fowler, Noll and Vo), which tells accidents apart and no more.
#ifndef FLOWINIT_BASE_HASH_H
#define FLOWINIT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_bytes(uint64_t so_far, const void *bytes, size_t count) {
  for (size_t n = 0; n < count; n++)
    so_far = (so_far ^ ((const unsigned char *)bytes)[n]) * 0x100000001b3;
  return so_far;
}

#endif
