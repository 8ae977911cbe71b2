// Where a dataset's values really lie. HDF5 reads zeros, with no error, for those that are missing.
#ifndef FLOWINIT_HDF5_DATASET_SOURCES_H
#define FLOWINIT_HDF5_DATASET_SOURCES_H

#include <hdf5.h>

#include "base/report.h"

// Opens a dataset under a guard, and refuses it unless all that it needs is at hand: the target of
// its link, its filters, its external storage and its virtual sources. Close any result above 0.
hid_t open_whole_dataset(hid_t file, const char *path, const char *name, report *);

#endif
