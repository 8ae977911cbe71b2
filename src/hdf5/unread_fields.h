// Datasets of `initial.file` that hold a field under another name, and would silently go unread.
#ifndef FLOWINIT_HDF5_UNREAD_FIELDS_H
#define FLOWINIT_HDF5_UNREAD_FIELDS_H

#include "field_file.h"

// Bit v of `lacking` stands for primitive_fields[v]. Refuses a file that seems to hold one of
// those.
bool check_nothing_unread(const field_file *, unsigned lacking, report *);

#endif
