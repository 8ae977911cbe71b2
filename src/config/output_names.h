// No two outputs share a file, a dataset or a column, and no file's name is too long.
#ifndef FLOWINIT_CONFIG_OUTPUT_NAMES_H
#define FLOWINIT_CONFIG_OUTPUT_NAMES_H

#include "reader.h"

// Once the run's name and its outputs have been resolved. The grammar has already kept each
// output's name to letters, digits, _ and -.
void check_output_names(reader *);

#endif
