// From sources to a checked config, and the snapshot to restart from.
#include <libgen.h>
#include <string.h>

#include "run.h"

static bool locate_restart(flowinit_run *run, const char *wanted, const config *names) {
  if (strcmp(wanted, "latest") == 0)
    return find_latest_snapshot(names->output.directory ? names->output.directory
                                                        : DEFAULT_DIRECTORY,
                                names->name, run->restart_path, &run->report);
  return snprintf(run->restart_path, PATH_MAX, "%s", wanted) < PATH_MAX ||
         refuse(&run->report, "the restart file's path is too long");
}

// The run goes on beside its snapshot, wherever that folder has been moved to.
static bool read_stored_config(flowinit_run *run, const char *wanted,
                               const flowinit_source *sources, size_t count) {
  config names;
  report *r = &run->report;
  const bool good = read_output_names(&names, sources, count, r) &&
                    locate_restart(run, wanted, &names) &&
                    read_header(run->restart_path, &run->restart, r) &&
                    read_config(&run->config, run->restart.config_text, sources, count, r);
  if (good && !names.output.directory)
    run->config.output.directory =
        dirname(memcpy(run->restart_folder, run->restart_path, PATH_MAX));
  free_config(&names);
  return good;
}

static bool read_inputs(flowinit_run *run, const flowinit_source *sources, size_t count) {
  config *c = &run->config;
  report *r = &run->report;
  const char *restart = NULL;
  bool has_config = false;
  for (size_t n = 0; n < count; n++) {
    if (!sources || !sources[n].text || (unsigned)sources[n].kind > FLOWINIT_RESTART)
      return refuse(r, "source %zu has no text, or is of no known kind", n);
    restart = sources[n].kind == FLOWINIT_RESTART ? sources[n].text : restart;
    has_config |= sources[n].kind == FLOWINIT_FILE || sources[n].kind == FLOWINIT_TEXT;
  }
  if (!restart)
    return read_config(c, NULL, sources, count, r) &&
           (!c->initial.file || check_fields(c->initial.file, c, r));
  const bool good = has_config ? read_config(c, NULL, sources, count, r) &&
                                     locate_restart(run, restart, c) &&
                                     read_header(run->restart_path, &run->restart, r)
                               : read_stored_config(run, restart, sources, count);
  return good && check_restart(run->restart_path, &run->restart, c, r);
}

bool create_run(flowinit_run *run, const flowinit_source *sources, size_t count) {
  run->started = seconds_now();
  run->writer.saved_step = UNSET;
  if (!open_ranks(&run->ranks, &run->report))
    return false;
  const int rank_count = run->ranks.count;
  if (read_inputs(run, sources, count) && rank_count > 1 &&
      run->config.mesh.ny / rank_count < MUSCL_GHOST_DEPTH)
    refuse(&run->report,
           "%d ranks are too many for grid.ny = %d: each needs %d rows, so use at most %d",
           rank_count, run->config.mesh.ny, MUSCL_GHOST_DEPTH,
           run->config.mesh.ny < MUSCL_GHOST_DEPTH ? 1 : run->config.mesh.ny / MUSCL_GHOST_DEPTH);
  return run->is_valid = agree(run);
}
