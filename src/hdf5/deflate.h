// What HDF5's shuffle and deflate filters do to a chunk, done faster and on any thread.
#ifndef FLOWINIT_HDF5_DEFLATE_H
#define FLOWINIT_HDF5_DEFLATE_H

#include <stdint.h>

#include "base/report.h"

// For one thread at a time.
typedef struct {
  size_t cells, value_size; // of a chunk
  uint8_t *shuffled;
  struct isal_zstream *fast;              // at level 1
  struct libdeflate_compressor *thorough; // above it
} deflater;

// It must be closed in any case.
bool open_deflater(deflater *, int level, size_t cells, size_t value_size, report *);
void close_deflater(deflater *);

// Room for a chunk that does not compress.
static inline size_t deflated_bound(size_t bytes) { return bytes + bytes / 64 + 1024; }

// Zeros follow the `count` values to the end of the chunk. Returns the bytes made, or 0 on failure.
size_t deflate_chunk(deflater *, const void *values, size_t count, void *deflated);

#endif
