#include "dataset_file.h"

#include <fcntl.h>
#include <hdf5_hl.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "grid/grid.h"
#include "hdf5/guard.h"
#include "problem/axes.h"

enum { MEMBER_AXIS, TIME_AXIS, Y_AXIS, X_AXIS, AXES };
static const char *const axis_names[AXES] = {"member", "time", "y", "x"};
enum { BLANK_BYTES = 1 << 17 }; // that are written at once

tile block_of_dataset_cell(const dataset_layout *l) {
  const mesh *m = &l->problem->mesh;
  return (tile){m->nx > 1 ? (int)l->settings->coarsen : 1,
                m->ny > 1 ? (int)l->settings->coarsen : 1};
}

tile shape_of_frame(const dataset_layout *l) {
  const tile cell = block_of_dataset_cell(l);
  return (tile){l->problem->mesh.nx / cell.width, l->problem->mesh.ny / cell.height};
}

double time_of_frame(const dataset_layout *l, int64_t frame) {
  const double end = l->problem->solver.end_time;
  return frame == l->settings->frames - 1
             ? end
             : as_meant(end * (double)frame / (double)(l->settings->frames - 1));
}

static size_t values_in_frame(const dataset_layout *l) {
  return (size_t)shape_of_frame(l).width * (size_t)shape_of_frame(l).height;
}

double dataset_bytes(const dataset_layout *l) {
  return (double)l->members * ((double)l->settings->frames * (double)values_in_frame(l) *
                                   l->settings->show.count * sizeof(float) +
                               (l->column_count + 1.0) * sizeof(double));
}

static void find_shape(const dataset_layout *l, hsize_t shape[AXES]) {
  shape[MEMBER_AXIS] = (hsize_t)l->members;
  shape[TIME_AXIS] = (hsize_t)l->settings->frames;
  shape[Y_AXIS] = (hsize_t)shape_of_frame(l).height;
  shape[X_AXIS] = (hsize_t)shape_of_frame(l).width;
}

static double coordinate(const dataset_layout *l, int axis, int64_t n) {
  if (axis <= TIME_AXIS)
    return axis == TIME_AXIS ? time_of_frame(l, n) : (double)n;
  const int cells =
      axis == X_AXIS ? block_of_dataset_cell(l).width : block_of_dataset_cell(l).height;
  return (edge_of_domain(l->problem, axis == Y_AXIS, (int)n * cells) +
          edge_of_domain(l->problem, axis == Y_AXIS, (int)(n + 1) * cells)) /
         2;
}

static hid_t make_axis(hid_t file, const dataset_layout *l, int axis, hsize_t length, report *r) {
  const hid_t dataset = make_dataset(file, axis_names[axis],
                                     axis == MEMBER_AXIS ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE, 1,
                                     &length, timeless(H5P_DATASET_CREATE));
  double *values = allocate_or_fail(r, length, sizeof *values);
  for (hsize_t n = 0; n < length && values; n++)
    values[n] = coordinate(l, axis, (int64_t)n);
  if (values)
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  free(values);
  H5DSset_scale(dataset, axis_names[axis]);
  return dataset;
}

static int count_of_arrays(const dataset_layout *l) {
  return l->settings->show.count + l->column_count;
}

static const char *name_of_array(const dataset_layout *l, int n) {
  const quantity_list *show = &l->settings->show;
  return n < show->count ? show->items[n].name : l->columns[n - show->count];
}

static bool lay_out(const file_name *name, const dataset_layout *l, const char *config_text,
                    report *r) {
  hsize_t shape[AXES];
  hid_t axes[AXES];
  hdf5_guard guard;
  find_shape(l, shape);
  const hid_t file = begin_writing(name, HDF5_CREATE, &guard);
  H5LTset_attribute_string(file, "/", "format", "flowinit dataset");
  H5LTset_attribute_long_long(file, "/", "format_version", &(long long){FORMAT_VERSION}, 1);
  const hid_t text = H5Tcopy(H5T_C_S1), scalar = H5Screate(H5S_SCALAR);
  H5Tset_size(text, H5T_VARIABLE);
  H5Tset_cset(text, H5T_CSET_UTF8);
  const hid_t attribute = H5Acreate2(file, "config", text, scalar, H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(attribute, text, (const void *)&config_text);
  H5Aclose(attribute);
  H5Sclose(scalar);
  H5Tclose(text);
  for (int axis = 0; axis < AXES; axis++)
    axes[axis] = make_axis(file, l, axis, shape[axis], r);
  for (int n = 0; n < count_of_arrays(l); n++) {
    const int rank = n < l->settings->show.count ? AXES : 1;
    const hid_t properties = timeless(H5P_DATASET_CREATE);
    H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
    const hid_t dataset =
        make_dataset(file, name_of_array(l, n), rank > 1 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                     rank, shape, properties);
    for (int axis = 0; axis < rank; axis++)
      H5DSattach_scale(dataset, axes[axis], (unsigned)axis);
    H5Dclose(dataset);
  }
  for (int axis = 0; axis < AXES; axis++)
    H5Dclose(axes[axis]);
  return end_writing(name, file, &guard, r);
}

// Returns whether the file has it, with that shape.
static bool find_array(hid_t file, const char *name, int rank, const hsize_t *shape,
                       uint64_t *offset) {
  if (!has_link(file, name))
    return false;
  hsize_t found[H5S_MAX_RANK];
  const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
  const bool fits = H5Sget_simple_extent_dims(space, found, NULL) == rank &&
                    memcmp(found, shape, (size_t)rank * sizeof *shape) == 0;
  *offset = H5Dget_offset(dataset);
  H5Sclose(space);
  H5Dclose(dataset);
  return fits && *offset != HADDR_UNDEF;
}

static bool find_arrays(dataset_file *f, report *r) {
  const dataset_layout *l = &f->layout;
  hsize_t shape[AXES];
  hdf5_guard guard;
  find_shape(l, shape);
  double *times = allocate_or_fail(r, shape[TIME_AXIS], sizeof *times);
  const hid_t file = begin_reading(f->path, &guard, r);
  bool fits = is_clean(r) && find_array(file, "time", 1, &shape[TIME_AXIS], f->offsets) &&
              H5LTread_dataset_double(file, "time", times) >= 0 &&
              times[shape[TIME_AXIS] - 1] == l->problem->solver.end_time;
  for (int n = 0; n < count_of_arrays(l) && fits; n++)
    fits = find_array(file, name_of_array(l, n), n < l->settings->show.count ? AXES : 1, shape,
                      &f->offsets[n]);
  free(times);
  return end_reading(f->path, file, &guard, r) && fits;
}

bool open_dataset_file(dataset_file *f, const char *path, const dataset_layout *l, report *r) {
  *f = (dataset_file){*l, .descriptor = -1};
  snprintf(f->path, sizeof f->path, "%s", path);
  if (access(path, F_OK) != 0)
    return false;
  f->offsets = allocate_or_fail(r, (size_t)count_of_arrays(l), sizeof *f->offsets);
  if (f->offsets && find_arrays(f, r) && (f->descriptor = open(path, O_WRONLY | O_CLOEXEC)) < 0)
    fail_to(r, "write", path);
  if (f->descriptor < 0) {
    free(f->offsets);
    f->offsets = NULL;
  }
  return f->offsets != NULL;
}

bool close_dataset_file(dataset_file *f, report *r) {
  if (f->offsets && close(f->descriptor) != 0)
    fail_to(r, "write", f->path);
  free(f->offsets);
  f->offsets = NULL;
  return is_clean(r);
}

static uint64_t offset_of_frame(const dataset_file *f, int shown, int64_t member, int64_t frame) {
  return f->offsets[shown] + (uint64_t)(member * f->layout.settings->frames + frame) *
                                 values_in_frame(&f->layout) * sizeof(float);
}

bool write_frame(const dataset_file *f, int64_t member, int64_t frame, const float *values,
                 report *r) {
  const size_t count = values_in_frame(&f->layout);
  for (int n = 0; n < f->layout.settings->show.count; n++)
    if (!write_at(f->descriptor, values + (size_t)n * count, count * sizeof *values,
                  offset_of_frame(f, n, member, frame)))
      return fail_to(r, "write", f->path);
  return true;
}

bool write_columns(const dataset_file *f, int64_t member, const double *values, report *r) {
  for (int n = 0; n < f->layout.column_count; n++)
    if (!write_at(f->descriptor, &values[n], sizeof *values,
                  f->offsets[f->layout.settings->show.count + n] +
                      (uint64_t)member * sizeof *values))
      return fail_to(r, "write", f->path);
  return true;
}

// Bytes of 0xff are a NaN in either precision.
static bool write_blanks(const dataset_file *f, uint64_t start, uint64_t end, report *r) {
  char blanks[BLANK_BYTES];
  memset(blanks, 0xff, end - start < sizeof blanks ? end - start : sizeof blanks);
  for (uint64_t at = start; at < end; at += sizeof blanks)
    if (!write_at(f->descriptor, blanks, end - at < sizeof blanks ? end - at : sizeof blanks, at))
      return fail_to(r, "write", f->path);
  return true;
}

bool erase_frames(const dataset_file *f, int64_t member, int64_t first, report *r) {
  for (int n = 0; n < f->layout.settings->show.count && is_clean(r); n++)
    write_blanks(f, offset_of_frame(f, n, member, first), offset_of_frame(f, n, member + 1, 0), r);
  return is_clean(r);
}

bool create_dataset_file(const file_name *name, const dataset_layout *l, const char *config_text,
                         report *r) {
  dataset_file f = {0};
  file_name copy = *name;
  if (check_room(dirname(copy.final), "output.dataset", dataset_bytes(l), r) &&
      lay_out(name, l, config_text, r) && !open_dataset_file(&f, name->temporary, l, r))
    fail_to_write(r, name, "it cannot be read back");
  for (int n = l->settings->show.count; n < count_of_arrays(l) && f.offsets && is_clean(r); n++)
    write_blanks(&f, f.offsets[n], f.offsets[n] + (uint64_t)l->members * sizeof(double), r);
  return close_dataset_file(&f, r);
}
