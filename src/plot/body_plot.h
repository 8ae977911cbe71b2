// Draws the bodies over a field, with their true outlines.
#ifndef FLOWINIT_PLOT_BODY_PLOT_H
#define FLOWINIT_PLOT_BODY_PLOT_H

#include "view.h"

bool draw_bodies(const canvas *, const view *, const config *, report *);

#endif
