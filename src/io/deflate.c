#include "deflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

bool open_deflater(deflater *d, int level, size_t cells, size_t value_size, report *r) {
  *d = (deflater){cells, value_size, allocate_or_fail(r, cells, value_size)};
  if (level == 1) // its tables follow it
    d->fast = allocate_or_fail(r, 1, sizeof *d->fast + ISAL_DEF_LVL1_DEFAULT);
  else if (!(d->thorough = libdeflate_alloc_compressor(level)))
    refuse(r, "cannot allocate memory for compression");
  return is_clean(r);
}

void close_deflater(deflater *d) {
  free(d->shuffled);
  free(d->fast);
  libdeflate_free_compressor(d->thorough);
}

// Every value's first byte, then every second byte, and so on. A constant `size` vectorises.
static inline void shuffle(const uint8_t *values, size_t count, size_t size, size_t cells,
                           uint8_t *shuffled) {
#pragma omp simd
  for (size_t n = 0; n < count; n++)
#pragma GCC unroll 8
    for (size_t byte = 0; byte < size; byte++)
      shuffled[byte * cells + n] = values[n * size + byte];
  for (size_t byte = 0; byte < size; byte++)
    memset(shuffled + byte * cells + count, 0, cells - count);
}

size_t deflate_chunk(deflater *d, const void *values, size_t count, void *deflated) {
  const size_t bytes = d->cells * d->value_size;
  if (d->value_size == sizeof(float))
    shuffle(values, count, sizeof(float), d->cells, d->shuffled);
  else
    shuffle(values, count, sizeof(double), d->cells, d->shuffled);
  if (d->thorough)
    return libdeflate_zlib_compress(d->thorough, d->shuffled, bytes, deflated,
                                    deflated_bound(bytes));
  struct isal_zstream *stream = d->fast;
  isal_deflate_stateless_init(stream);
  stream->level = 1;
  stream->level_buf = (uint8_t *)(stream + 1);
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->next_in = d->shuffled;
  stream->avail_in = (uint32_t)bytes;
  stream->next_out = deflated;
  stream->avail_out = (uint32_t)deflated_bound(bytes);
  return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}
