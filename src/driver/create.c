#include "create.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "initialize.h"
#include "io/earlier_runs.h"
#include "io/import.h"
#include "solver/scheme.h"

static bool locate_restart(flowinit_run *run, const char *wanted, const config *names) {
  if (strcmp(wanted, "latest") == 0)
    return find_latest_snapshot(names->output.directory ? names->output.directory
                                                        : DEFAULT_DIRECTORY,
                                names->name, run->restart.path, &run->report);
  return snprintf(run->restart.path, PATH_MAX, "%s", wanted) < PATH_MAX ||
         refuse(&run->report, "the restart file's path is too long");
}

// The run goes on beside its snapshot, wherever that folder has been moved to.
static bool read_stored_config(flowinit_run *run, const char *wanted,
                               const flowinit_source *sources, size_t count) {
  config names;
  report *r = &run->report;
  const bool good = read_output_names(&names, sources, count, r) &&
                    locate_restart(run, wanted, &names) &&
                    read_header(run->restart.path, &run->restart.header, r) &&
                    read_config(&run->config, run->restart.header.config_text, sources, count, r);
  if (good && !names.output.directory)
    run->config.output.directory =
        dirname(memcpy(run->restart_folder, run->restart.path, PATH_MAX));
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
  const bool is_read = restart && !has_config ? read_stored_config(run, restart, sources, count)
                                              : read_config(c, NULL, sources, count, r);
  if (!is_read)
    return false;
  if (!restart)
    return !c->initial.file || check_fields(c->initial.file, c, r);
  if (has_config &&
      !(locate_restart(run, restart, c) && read_header(run->restart.path, &run->restart.header, r)))
    return false;
  return check_restart(run->restart.path, &run->restart.header, c, r);
}

static bool check_rank_count(const config *c, int count, report *r) {
  const int depth = ghost_depth_of(c), ny = c->mesh.ny;
  return count == 1 || ny / count >= depth ||
         refuse(r, "%d ranks are too many for grid.ny = %d: each needs %d rows, so use at most %d",
                count, ny, depth, ny < depth ? 1 : ny / depth);
}

bool create_run(flowinit_run *run, const flowinit_source *sources, size_t count) {
  run->created = seconds_now();
  if (!open_ranks(&run->ranks, &run->report))
    return false;
  if (read_inputs(run, sources, count))
    check_rank_count(&run->config, run->ranks.count, &run->report);
  if (all_agree(&run->ranks, &run->report))
    run->stage = RUN_CREATED;
  return is_clean(&run->report);
}

void destroy_run(flowinit_run *run) {
  reset_run(run);
  close_ranks(&run->ranks);
  free_config(&run->config);
  free(run->restart.header.config_text);
  free(run->description);
}
