// NAME_dataset.h5. It is laid out whole and filled with NaN before it gets its name. After that,
// any thread or rank writes values straight to their places, and no kill can harm its structure.
#ifndef FLOWINIT_HDF5_DATASET_FILE_H
#define FLOWINIT_HDF5_DATASET_FILE_H

#include "base/files.h"
#include "problem/output_settings.h"

typedef struct {
  const problem *problem;
  const dataset_settings *settings;
  int64_t members;
  const char *const *columns; // the names of the numbers that each member has
  int column_count;
} dataset_layout;

// The cells that each value is the mean of, and the values in a frame.
tile block_of_dataset_cell(const dataset_layout *);
tile shape_of_frame(const dataset_layout *);
double time_of_frame(const dataset_layout *, int64_t frame);
double dataset_bytes(const dataset_layout *);

// Under its temporary name. Erase every member's frames before it is published.
bool create_dataset_file(const file_name *, const dataset_layout *, const char *config_text,
                         report *);

typedef struct {
  dataset_layout layout;
  char path[PATH_MAX];
  int descriptor;
  uint64_t *offsets; // of each quantity, and then of each column; NULL unless it is open
} dataset_file;

// Returns false, and reports nothing, if the file is not there or has another layout.
bool open_dataset_file(dataset_file *, const char *path, const dataset_layout *, report *);
bool close_dataset_file(dataset_file *, report *);

// Several threads may call these at once. `values` has a frame of each quantity in turn.
bool write_frame(const dataset_file *, int64_t member, int64_t frame, const float *values,
                 report *);
bool write_columns(const dataset_file *, int64_t member, const double *values, report *);

// From that frame on.
bool erase_frames(const dataset_file *, int64_t member, int64_t first, report *);

#endif
