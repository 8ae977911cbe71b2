#include "watcher_list.h"

#include "watch_digits.h"
#include "watch_errors.h"
#include "watch_history.h"
#include "watch_lines.h"
#include "watch_movies.h"
#include "watch_probes.h"
#include "watch_progress.h"
#include "watch_snapshots.h"
#include "watch_surfaces.h"
#include "watch_time_step.h"
#include "watch_wall_clock.h"

// Snapshots come after all that a restart from them would not write again.
const watcher *const every_watcher[] = {&progress_watcher, &wall_clock_watcher, &digit_watcher,
                                        &probe_watcher,    &history_watcher,    &line_watcher,
                                        &movie_watcher,    &snapshot_watcher,   &error_watcher,
                                        &surface_watcher,  &time_step_watcher,  NULL};
const watcher *const advance_watchers[] = {
    &progress_watcher, &digit_watcher, &probe_watcher,     &named_history_watcher,
    &line_watcher,     &movie_watcher, &time_step_watcher, NULL};

void close_watchers(flowinit_run *run) {
  for (const watcher *const *w = every_watcher; *w; w++)
    if ((*w)->close)
      (*w)->close(run);
  run->is_recording = false;
}

void close_tables(flowinit_run *run) {
  probe_watcher.close(run);
  history_watcher.close(run);
  line_watcher.close(run);
}
