#include "settings.h"

const char *const image_names[] = {"density",    "momentum_x", "momentum_y", "total_energy",
                                   "velocity_x", "velocity_y", "pressure",   "sound_speed",
                                   "mach",       "vorticity",  "schlieren",  NULL};
const char *const side_names[] = {"left", "right", "bottom", "top", NULL};
const char *const precision_names[] = {"double", "single", NULL};
const field primitive_fields[STATE_SIZE] = {DENSITY, VELOCITY_X, VELOCITY_Y, PRESSURE};
