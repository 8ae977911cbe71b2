// Giving back what steering has taken.
#include <stdlib.h>

#include "live.h"

void forget_flow(simulation *sim, int64_t number) {
  saved_flow **link = &sim->steering.saved;
  while (*link && (*link)->number != number)
    link = &(*link)->next;
  saved_flow *found = *link;
  if (!found)
    return;
  *link = found->next;
  release_copy(&sim->state, &found->state);
  free(found->constants);
  free(found->schedules);
  free(found);
}

void end_steering(simulation *sim) {
  steering *own = &sim->steering;
  while (own->saved)
    forget_flow(sim, own->saved->number);
  if (own->constants)
    take_formulas(&sim->config, &own->first);
  free(own->constants);
  free_config(&own->last);
  *own = (steering){0};
}
