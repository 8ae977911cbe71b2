// The resolved config as a config file, and the reference of keys.
#ifndef FLOWINIT_CONFIG_PRINT_H
#define FLOWINIT_CONFIG_PRINT_H

#include <stdio.h>

#include "settings.h"

void print_config(const config *, FILE *);
char *stored_config_text(const config *, report *); // for a snapshot; the caller frees it
void print_key_reference(FILE *);

#endif
