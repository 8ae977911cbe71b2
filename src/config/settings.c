#include "settings.h"

#include <math.h>
#include <string.h>

const char *const image_names[] = {"density",    "momentum_x", "momentum_y", "total_energy",
                                   "velocity_x", "velocity_y", "pressure",   "sound_speed",
                                   "mach",       "vorticity",  "schlieren",  NULL};
const char *const side_names[] = {"left", "right", "bottom", "top", NULL};
const char *const precision_names[] = {"double", "single", NULL};
const field primitive_fields[STATE_SIZE] = {DENSITY, VELOCITY_X, VELOCITY_Y, PRESSURE};

int index_of_definition(const definition_list *list, const char *name) {
  for (int n = 0; n < list->count; n++)
    if (strcmp(list->items[n].name, name) == 0)
      return n;
  return UNSET;
}

bool is_bare_image(const picture_settings *p) {
  return isnan(p->range[0]) && isnan(p->window[0]) && p->scale == SCALE_LINEAR &&
         p->colormap == UNSET && p->mirror == UNSET && p->width == UNSET;
}
