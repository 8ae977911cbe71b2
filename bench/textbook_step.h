// The default scheme as the textbook gives it, one cell at a time: the reference for `step`.
#ifndef FLOWINIT_BENCH_TEXTBOOK_STEP_H
#define FLOWINIT_BENCH_TEXTBOOK_STEP_H

// Both arrays hold the four conserved fields, one after another. The sides are outflow.
void textbook_step(int nx, int ny, const double *from, double *to);

#endif
