// The resolved config as JSON, for scripts. It has the keys and the nesting of a config file.
#ifndef FLOWINIT_CONFIG_PRINT_JSON_H
#define FLOWINIT_CONFIG_PRINT_JSON_H

#include <stdio.h>

#include "settings.h"

bool print_config_json(const config *, FILE *);

#endif
