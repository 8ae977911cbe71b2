// Fills a snapshot's chunked datasets: threads deflate a batch of chunks while the last is written.
#ifndef FLOWINIT_HDF5_COMPRESSED_FILL_H
#define FLOWINIT_HDF5_COMPRESSED_FILL_H

#include "snapshot_values.h"

// One rank at a time. The bytes do not depend on the number of threads.
bool fill_compressed(snapshot_values *, int level, report *);

#endif
