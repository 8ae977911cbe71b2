// Reads the keys at the top of the table, and the constants. Each is read on its first use, since a
// section may use constants and a constant may use gamma, dx and dy.
#ifndef FLOWINIT_CONFIG_SECTIONS_H
#define FLOWINIT_CONFIG_SECTIONS_H

#include "reader.h"

void read_all_sections(reader *);
void read_name_section(reader *);

#endif
