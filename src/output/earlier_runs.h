// Moving an earlier run's files out of the way. Each function also records the config's outputs.
#ifndef FLOWINIT_OUTPUT_EARLIER_RUNS_H
#define FLOWINIT_OUTPUT_EARLIER_RUNS_H

#include "base/progress.h"
#include "config/config.h"

// For a new series: moves the run of its name to previous/, and the one there to a new
// superseded_N/. `restart` is the snapshot from elsewhere that the series starts with, or NULL for
// a fresh run, which then obeys output.keep.
bool make_way_for_series(const config *, const char *restart, const progress *, report *);

// For a restart from `kept`, a snapshot of this very series: moves what came after it to a new
// superseded_N/, with a copy of each table that the run goes on writing.
bool supersede_later_files(const config *, const char *kept, int kept_number, const progress *,
                           report *);

// Before an image or a movie is drawn again: moves its files to a new superseded_N/.
bool supersede_pictures(const config *, const picture_settings *, const progress *, report *);

#endif
