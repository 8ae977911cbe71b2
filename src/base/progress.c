#include "progress.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

void tell(const progress *p, const char *format, ...) {
  char note[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note, sizeof note, format, arguments);
  va_end(arguments);
  if (p->observer)
    p->observer(&(flowinit_progress){.note = note}, p->context);
}

flowinit_request show_progress(progress *p, const ranks *all, const char *phase, double done) {
  p->shown.stage = phase;
  p->shown.done = done;
  double request = p->observer ? p->observer(&p->shown, p->context) : FLOWINIT_GO_ON;
  share_maximum(all, &request, 1);
  return (flowinit_request)request;
}

bool report_stop(const progress *p, report *r) {
  fail(r, "stopped at step %lld, time %.9g", (long long)p->shown.step, p->shown.time);
  r->status = FLOWINIT_STOPPED;
  return false;
}
