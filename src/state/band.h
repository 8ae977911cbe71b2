// A patch's part of the bodies' geometry, on its device.
#ifndef FLOWINIT_STATE_BAND_H
#define FLOWINIT_STATE_BAND_H

#include "geometry/geometry.h"
#include "storage.h"

// Once the planes have their pitch. Does nothing without bodies.
void attach_band(storage *, const body_geometry *, report *);
void release_band(storage *);

#endif
