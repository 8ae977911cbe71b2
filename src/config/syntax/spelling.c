#include "spelling.h"

#include <string.h>

short_text real_text(double value) {
  short_text result;
  const int length = snprintf(result.text, sizeof result.text, "%.17g", value);
  if (!strpbrk(result.text, ".e"))
    memcpy(result.text + length, ".0", sizeof ".0");
  return result;
}

void quote_into(char *quoted, const char *text) {
  *quoted++ = '"';
  for (; *text; text++) {
    const bool is_control = (unsigned char)*text < ' ';
    quoted += sprintf(quoted,
                      is_control              ? "\\x%02x"
                      : strchr("\"\\", *text) ? "\\%c"
                                              : "%c",
                      *text);
  }
  memcpy(quoted, "\"", sizeof "\"");
}

const char *quoted(memory_pool *pool, const char *text) {
  char *result = pool_allocate(pool, 4 * strlen(text) + sizeof "\"\"");
  quote_into(result, text);
  return result;
}

void print_words(const char *const *words, unsigned mask, const char *between, FILE *out) {
  for (int n = 0; words[n]; n++)
    if (mask >> n & 1)
      fprintf(out, "%s\"%s\"", mask & ((1U << n) - 1) ? between : "", words[n]);
}
