// What `output.images` shows. Fields are first averaged down to at most one value per pixel.
#ifndef FLOWINIT_IMAGES_H
#define FLOWINIT_IMAGES_H

#include "state/state.h"

// Collective. `number` is that of their snapshot.
bool write_images(flow_state *, const config *, int number, report *);

#endif
