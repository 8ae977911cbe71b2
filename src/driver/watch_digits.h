// Warns once if the pressure, as total less kinetic energy, has fewer than two good digits.
#ifndef FLOWINIT_WATCH_DIGITS_H
#define FLOWINIT_WATCH_DIGITS_H

#include "watcher.h"

extern const watcher digit_watcher;

#endif
