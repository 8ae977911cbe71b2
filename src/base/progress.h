// Keeping the caller's observer informed.
#ifndef FLOWINIT_PROGRESS_H
#define FLOWINIT_PROGRESS_H

#include "ranks.h"

typedef struct {
  flowinit_observer observer;
  void *context;
  flowinit_progress shown; // the driver keeps its time, step and rate up to date
} progress;

// A line for the user.
void tell(const progress *, const char *format, ...) PRINTF_LIKE(2);

// Collective. Returns the most urgent of the ranks' requests.
flowinit_request show_progress(progress *, const ranks *, const char *phase, double done);

// Reports FLOWINIT_STOPPED, and returns false.
bool report_stop(const progress *, report *);

#endif
