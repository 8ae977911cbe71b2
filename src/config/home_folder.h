// A path that starts with ~/, which a shell leaves as it is in a file or after --option=.
#ifndef FLOWINIT_CONFIG_HOME_FOLDER_H
#define FLOWINIT_CONFIG_HOME_FOLDER_H

#include <limits.h>

#include "base/report.h"

bool starts_at_home(const char *path);

// Copies any path, with $HOME in place of such a ~.
bool expand_home(const char *path, char expanded[PATH_MAX], report *);

#endif
