// Advances Sod's tube, and finds its shock. Valid as C and as C++.
#include <flowinit.h>
#include <stdio.h>

enum { CELLS = 400 };

int main(void) {
  const flowinit_source sources[] = {{FLOWINIT_TEXT, "grid = { nx = 400; ny = 1; };"},
                                     {FLOWINIT_OVERRIDE, "solver.limiter=van_leer"}};
  flowinit_run *run;
  double density[CELLS];
  const int failed = flowinit_create(&run, sources, 2) || flowinit_initialize(run) ||
                     flowinit_advance(run, 0.2) ||
                     flowinit_get_field(run, "density", density, CELLS);
  if (failed) {
    fprintf(stderr, "%s\n", flowinit_message(run));
  } else {
    int behind = 0;
    while (behind < CELLS && density[behind] > 0.2)
      behind++;
    printf("flowinit %s: the shock is at x = %.2f\n", flowinit_version(), (double)behind / CELLS);
  }
  flowinit_destroy(run);
  return failed;
}
