// Moving an earlier run's files out of the way.
#ifndef FLOWINIT_EARLIER_RUNS_H
#define FLOWINIT_EARLIER_RUNS_H

#include "base/progress.h"
#include "config/config.h"

// For a fresh run: moves the files of its name to previous/, in place of those there. Refuses if
// that would delete `initial.file`.
bool make_way_for_fresh_run(const config *, const progress *, report *);

// For a restart: moves the run's files to a new superseded_N/, and deletes nothing. If it continues
// from `kept`, a snapshot of this very series, then what came before that stays, and the tables
// that it goes on writing are copied. Otherwise `kept` is NULL.
bool supersede_files(const config *, const char *kept, int kept_number, const progress *, report *);

// Before a movie is drawn again: moves its frames and its MP4 to a new superseded_N/.
bool supersede_movie(const config *, const picture_settings *, const progress *, report *);

#endif
