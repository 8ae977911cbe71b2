// What every public function does on its way in and out.
#ifndef FLOWINIT_CALL_H
#define FLOWINIT_CALL_H

#include <locale.h>

#include "driver/simulation.h"

// Numbers are read and written the C way, whatever the caller's locale, and the caller's
// current GPU is put back.
typedef struct {
  flowinit_run *run; // may be NULL
  locale_t ours, callers;
  bool may_use_gpu;
  void *callers_context; // of CUDA
} call;

call enter(flowinit_run *);
flowinit_status leave(call);

// For a call that may have changed the fields.
flowinit_status leave_after_change(call);

// These refuse a run that is not that far, on this rank alone.
bool is_created(flowinit_run *);
bool is_initialized(flowinit_run *);

// Collective: whether every rank's arguments were good. A rank that went on alone would hang.
bool ranks_agree(flowinit_run *);

#endif
