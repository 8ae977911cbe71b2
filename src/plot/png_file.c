// Writes a canvas as a PNG with a palette.
// The format is four chunks round a zlib stream. libpng would make that stream with zlib, which
// is slower than libdeflate.
#include <arpa/inet.h>
#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "canvas.h"

enum { LEVEL = 1, BITS = 8, WITH_PALETTE = 3, FILTER_UP = 2 };

static bool put_chunk(FILE *file, const char type[4], const void *data, size_t size) {
  const uint32_t length = htonl((uint32_t)size);
  const uint32_t check = htonl(libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
  return fwrite(&length, 4, 1, file) == 1 && fwrite(type, 4, 1, file) == 1 &&
         fwrite(data, 1, size, file) == size && fwrite(&check, 4, 1, file) == 1;
}

static bool put_chunks(FILE *file, const canvas *c, const void *deflated, size_t size) {
  const uint32_t sides[] = {htonl((uint32_t)c->width), htonl((uint32_t)c->height)};
  uint8_t header[13] = {[8] = BITS, WITH_PALETTE};
  memcpy(header, sides, sizeof sides);
  return fputs("\x89PNG\r\n\x1a\n", file) >= 0 && put_chunk(file, "IHDR", header, sizeof header) &&
         put_chunk(file, "PLTE", c->palette, sizeof c->palette) &&
         put_chunk(file, "IDAT", deflated, size) && put_chunk(file, "IEND", "", 0);
}

// Shades are in order, so a smooth field leaves small differences from the row above.
static void filter_rows(const canvas *c, uint8_t *restrict out) {
  const int width = c->width;
  *out++ = FILTER_UP;
  memcpy(out, c->pixels, (size_t)width);
  for (int y = 1; y < c->height; y++) {
    const uint8_t *row = pixel_at(c, 0, y), *above = row - width;
    out += width;
    *out++ = FILTER_UP;
    for (int x = 0; x < width; x++)
      out[x] = (uint8_t)(row[x] - above[x]);
  }
}

bool write_png(const canvas *c, const file_name *name, report *r) {
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
  if (!compressor)
    return fail_to_write(r, name, strerror(ENOMEM));
  const size_t bytes = ((size_t)c->width + 1) * (size_t)c->height;
  const size_t room = libdeflate_zlib_compress_bound(compressor, bytes);
  uint8_t *rows = allocate_or_fail(r, bytes + room, 1);
  if (rows) {
    filter_rows(c, rows);
    const size_t size = libdeflate_zlib_compress(compressor, rows, bytes, rows + bytes, room);
    FILE *file = begin_file(name, r);
    if (file && !(size > 0 && put_chunks(file, c, rows + bytes, size)))
      fail_to_write(r, name, size > 0 ? strerror(errno) : "its compression failed");
    end_file(file, name, r);
  }
  free(rows);
  libdeflate_free_compressor(compressor);
  return is_clean(r);
}
