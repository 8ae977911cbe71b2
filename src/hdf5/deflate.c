#include "deflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { LEADING_BYTES = 8 };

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

// ISA-L's main loop starts a stream by hashing the stream's address, so its output would vary from
// run to run. A few bytes flushed first go through its other loop, which does not.
static size_t deflate_fast(struct isal_zstream *stream, uint8_t *data, uint32_t bytes,
                           void *deflated) {
  const uint32_t leading = bytes < LEADING_BYTES ? bytes : LEADING_BYTES;
  isal_deflate_init(stream);
  stream->level = 1;
  stream->level_buf = (uint8_t *)(stream + 1);
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->next_in = data;
  stream->next_out = deflated;
  stream->avail_out = (uint32_t)deflated_bound(bytes);
  stream->avail_in = leading;
  stream->flush = SYNC_FLUSH;
  if (isal_deflate(stream) != COMP_OK)
    return 0;
  stream->avail_in = bytes - leading;
  stream->flush = NO_FLUSH;
  stream->end_of_stream = 1;
  const bool ended = isal_deflate(stream) == COMP_OK && stream->internal_state.state == ZSTATE_END;
  return ended ? stream->total_out : 0;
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
  return deflate_fast(d->fast, d->shuffled, (uint32_t)bytes, deflated);
}
