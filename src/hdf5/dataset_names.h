// The names in a user's HDF5 file. Both functions run under a guard.
#ifndef FLOWINIT_HDF5_DATASET_NAMES_H
#define FLOWINIT_HDF5_DATASET_NAMES_H

#include <hdf5.h>

#include "base/report.h"

// The name at the top of the file that is `wanted`, or else differs only in case; "" if there is
// none. Refuses a choice between two.
short_text find_name(hid_t file, const char *path, const char *wanted, report *);

// Adds the file's datasets and groups to the message of a failure.
void list_names(hid_t file, report *);

#endif
