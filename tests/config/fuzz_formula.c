// libFuzzer target: any formula is refused with a message, or compiles to code that runs.
#include <stdlib.h>

#include "config/config.h"
#include "formula/interpreter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *assignment;
  if (asprintf(&assignment, "exact.density=%.*s", (int)size, size ? (const char *)data : "") < 0)
    abort();
  const flowinit_source sources[] = {
      {FLOWINIT_TEXT,
       "grid = { nx = 4; ny = 4; }; constants = { a = 2; r = \"hypot(x, y - t)\"; };"},
      {FLOWINIT_OVERRIDE, assignment}};
  config c;
  report r = {0};
  static double value;
  if (read_config(&c, NULL, sources, 2, &r))
    evaluate(&c.problem.program, c.problem.exact.value[0].code,
             &(points){.x = {value}, .y = -2, .t = 3}, &value);
  else if (r.status != FLOWINIT_BAD_INPUT || !*r.message)
    abort();
  free_config(&c);
  free(assignment);
  return 0;
}
