#include "watch_time_step.h"

#include "physics/transport.h"

static bool observe(flowinit_run *run, occasion now, report *r) {
  if (now != AFTER_STEPS || run->summary.has_explained_step)
    return true;
  reduction found = {0};
  if (diffuses(&run->state.storage.subdomain.transport) && is_rare_look_due(&run->stepper.latest) &&
      !reduce_state(&run->state, &found, r))
    return false;
  if (run->stepper.sources_set_step)
    tell(&run->progress, "the sources are stiff: they, not sound, set the time step");
  else if (2 * found.diffusive_speed > found.signal_speed)
    tell(&run->progress, "viscosity, conduction or diffusion, not sound, sets the time step, so "
                         "halving the cells quarters it");
  else
    return true;
  run->summary.has_explained_step = true;
  return true;
}

const watcher time_step_watcher = {.observe = observe};
