// libFuzzer target: any text is refused with a message, or resolves to a config that reads back
// as itself.
#include <stdlib.h>
#include <string.h>

#include "config/config.h"

// NULL if it is refused.
static char *resolved(const char *text) {
  config c;
  report r = {0};
  char *result = NULL;
  size_t length;
  if (read_config(&c, NULL, &(flowinit_source){FLOWINIT_TEXT, text}, 1, &r)) {
    FILE *out = open_memstream(&result, &length);
    if (!out)
      abort();
    print_config(&c, out);
    fclose(out);
  } else if (r.status != FLOWINIT_BAD_INPUT || !*r.message) {
    abort();
  }
  free_config(&c);
  return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  // An @include would read this machine's files.
  char *first = text && !strcasestr(text, "include") ? resolved(text) : NULL;
  char *second = first ? resolved(first) : NULL;
  if (first && (!second || strcmp(first, second) != 0))
    abort();
  free(second);
  free(first);
  free(text);
  return 0;
}
