// The public functions that check a run and describe it in text.
#include <stdlib.h>

#include "call.h"
#include "driver/ensemble/ensemble.h"

flowinit_status flowinit_check(flowinit_run *run) {
  const call c = enter(run);
  if (is_created(run))
    check_simulation(run);
  return leave(c);
}

static bool summarize(flowinit_run *run) {
  if (!is_initialized(run) || !measure_results(&run->scene, &run->report))
    return false;
  run->scene.found.total_seconds = (run->ended > 0 ? run->ended : seconds_now()) - run->created;
  return true;
}

// Returns false if the text could not be made.
static bool print_topic(flowinit_run *run, flowinit_topic topic, FILE *out) {
  switch (topic) {
  case FLOWINIT_KEY_REFERENCE: print_key_reference(out); return true;
  case FLOWINIT_RESOLVED_CONFIG:
    if (!is_created(run))
      return false;
    print_config(&run->config, out);
    if (run->config.ensemble.is_given)
      print_ensemble_needs(run, out);
    else
      print_needs(&run->scene.context, out);
    if (run->sampled_cells > 0)
      fprintf(out, "# checked: a sample of %.0f cells, since the grid is large\n",
              run->sampled_cells);
    return true;
  case FLOWINIT_RESOLVED_CONFIG_JSON:
    return (run->config.is_resolved || is_created(run)) && print_config_json(&run->config, out);
  case FLOWINIT_SUMMARY_TEXT:
    if (run->ensemble.backend)
      print_ensemble_summary(run, out);
    else if (summarize(run))
      print_summary(&run->scene, out);
    return is_clean(&run->report);
  case FLOWINIT_SUMMARY_JSON:
    return run->ensemble.backend ? print_ensemble_json(run, out)
                                 : summarize(run) && print_json_summary(&run->scene, out);
  default: return refuse(&run->report, "there is no topic %d", (int)topic);
  }
}

flowinit_status flowinit_describe(flowinit_run *run, flowinit_topic topic, const char **text) {
  const call c = enter(run);
  if (run && !text) {
    refuse(&run->report, "an argument is NULL");
  } else if (run) {
    free(run->description);
    run->description = NULL;
    size_t size;
    FILE *out = open_memstream(&run->description, &size);
    const bool printed = out && print_topic(run, topic, out);
    if (!out || fclose(out) != 0 || !printed)
      fail(&run->report, "cannot make the description");
    *text = is_clean(&run->report) ? run->description : "";
  }
  return leave(c);
}
