#include "guard.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The innermost entry is the cause. A system call's has its errno among much else.
static herr_t keep_cause(unsigned depth, const H5E_error2_t *entry, void *data) {
  hdf5_guard *guard = data;
  (void)depth;
  if (*guard->cause || !entry->desc)
    return 0;
  const char *number = strstr(entry->desc, "errno = ");
  snprintf(guard->cause, sizeof guard->cause, "%s",
           number ? strerror((int)strtol(number + strlen("errno = "), NULL, 10)) : entry->desc);
  return 0;
}

static herr_t on_failure(hid_t stack, void *data) {
  hdf5_guard *guard = data;
  if (H5Ewalk2(stack, H5E_WALK_UPWARD, keep_cause, guard) < 0 || !*guard->cause)
    snprintf(guard->cause, sizeof guard->cause, "HDF5 failed");
  return 0;
}

// Many builds of HDF5 have no lock of their own. Guards nest, so this one is recursive.
static pthread_mutex_t in_use = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void begin_guard(hdf5_guard *guard) {
  *guard = (hdf5_guard){0};
  if (pthread_mutex_lock(&in_use) != 0 ||
      H5Eget_auto2(H5E_DEFAULT, &guard->earlier_handler, &guard->earlier_data) < 0 ||
      H5Eset_auto2(H5E_DEFAULT, on_failure, guard) < 0)
    snprintf(guard->cause, sizeof guard->cause, "HDF5 does not start");
}

bool end_guard(hdf5_guard *guard) {
  H5Eset_auto2(H5E_DEFAULT, guard->earlier_handler, guard->earlier_data);
  return pthread_mutex_unlock(&in_use) == 0 && !*guard->cause;
}

static hid_t access_without_lock(void) {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, false, true);
  // Room for a row of large chunks, which would otherwise be inflated again for every block.
  H5Pset_cache(access, 0, 10007, 128 << 20, 1);
  return access;
}

hid_t open_hdf5(const char *path, hdf5_access mode) {
  const hid_t access = access_without_lock(), creation = H5Pcreate(H5P_FILE_CREATE);
  H5Pset_obj_track_times(creation, false);
  const hid_t file = mode == HDF5_CREATE
                         ? H5Fcreate(path, H5F_ACC_TRUNC, creation, access)
                         : H5Fopen(path, mode == HDF5_READ ? H5F_ACC_RDONLY : H5F_ACC_RDWR, access);
  H5Pclose(creation);
  H5Pclose(access);
  return file;
}

// HDF5 shares a file that this process has open, but only with those who ask for the same locking
// and manner of closing. It does not tell which those are.
static hid_t open_to_read(const char *path, hdf5_guard *guard) {
  static const H5F_close_degree_t closings[] = {H5F_CLOSE_DEFAULT, H5F_CLOSE_STRONG,
                                                H5F_CLOSE_SEMI};
  hid_t file = open_hdf5(path, HDF5_READ);
  for (int n = 0; n < 4 * LENGTH_OF(closings) && file < 0 && strstr(guard->cause, "n't match");
       n++) {
    *guard->cause = '\0';
    const hid_t access = access_without_lock();
    H5Pset_file_locking(access, n & 1, n & 2);
    H5Pset_fclose_degree(access, closings[n / 4]);
    file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
  }
  return file;
}

static bool refuse_unreadable(const char *path, const char *as, const char *cause, report *r) {
  if (!is_clean(r))
    return false;
  refuse(r, "cannot read %s%s: %s", path, as, cause);
  if (strstr(cause, "version"))
    elaborate(r,
              "; it seems to have a newer layout than this HDF5 %d.%d reads, so write it with "
              "h5py's libver=\"earliest\", or build flowinit with a newer HDF5",
              H5_VERS_MAJOR, H5_VERS_MINOR);
  return false;
}

hid_t begin_reading(const char *path, hdf5_guard *guard, report *r) {
  begin_guard(guard);
  const hid_t file = open_to_read(path, guard);
  int64_t version = 0;
  if (file >= 0 && read_attribute(file, "format_version", H5T_NATIVE_INT64, &version) &&
      version > FORMAT_VERSION)
    refuse(r,
           "%s has format version %lld, but this flowinit reads up to version %d; use a newer one",
           path, (long long)version, FORMAT_VERSION);
  if (file < 0)
    refuse_unreadable(path, " as HDF5", guard->cause, r);
  return file;
}

bool end_reading(const char *path, hid_t file, hdf5_guard *guard, report *r) {
  H5Fclose(file);
  return end_guard(guard) ? is_clean(r) : refuse_unreadable(path, "", guard->cause, r);
}

hid_t begin_writing(const file_name *name, hdf5_access mode, hdf5_guard *guard) {
  begin_guard(guard);
  return open_hdf5(name->temporary, mode);
}

bool end_writing(const file_name *name, hid_t file, hdf5_guard *guard, report *r) {
  H5Fclose(file);
  return end_guard(guard) ? is_clean(r) : fail_to_write(r, name, guard->cause);
}

bool read_attribute(hid_t file, const char *name, hid_t type, void *value) {
  if (H5Aexists(file, name) <= 0)
    return false;
  const hid_t attribute = H5Aopen(file, name, H5P_DEFAULT);
  const hid_t space = H5Aget_space(attribute), stored = H5Aget_type(attribute);
  const bool good = H5Sget_simple_extent_npoints(space) == 1 && H5Tget_class(stored) <= H5T_FLOAT &&
                    H5Aread(attribute, type, value) >= 0;
  H5Tclose(stored);
  H5Sclose(space);
  H5Aclose(attribute);
  return good;
}

int find_row_axis(hid_t space, grid_size grid) {
  // With an axis of length 1 on either side, every shape that will do has (ny, nx) in it.
  hsize_t padded[H5S_MAX_RANK + 2] = {1};
  const int rank = H5Sget_simple_extent_dims(space, padded + 1, NULL);
  if (rank < 1 || rank > 3 || H5Sget_simple_extent_npoints(space) != (hssize_t)grid.nx * grid.ny)
    return NO_ROW_AXIS;
  padded[rank + 1] = 1;
  const int beyond = rank == 1;
  for (int axis = -beyond; axis < rank - 1 + beyond; axis++)
    if (padded[axis + 1] == (hsize_t)grid.ny && padded[axis + 2] == (hsize_t)grid.nx)
      return axis;
  return NO_ROW_AXIS;
}

void transfer_block(hid_t dataset, grid_size grid, int first_row, block at, hid_t type, void *into,
                    const void *from) {
  const hid_t stored = H5Dget_space(dataset);
  // The dataset's own axes start at 1.
  hsize_t start[H5S_MAX_RANK + 1] = {0}, count[H5S_MAX_RANK + 1] = {1, 1, 1, 1};
  const int found = find_row_axis(stored, grid), row = found == NO_ROW_AXIS ? 1 : found + 1;
  start[row] = (hsize_t)first_row + (hsize_t)at.j;
  start[row + 1] = (hsize_t)at.i;
  count[row] = (hsize_t)at.height;
  count[row + 1] = (hsize_t)at.width;
  const hid_t packed = H5Screate_simple(H5Sget_simple_extent_ndims(stored), count + 1, NULL);
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start + 1, NULL, count + 1, NULL);
  if (into)
    H5Dread(dataset, type, packed, stored, H5P_DEFAULT, into);
  else
    H5Dwrite(dataset, type, packed, stored, H5P_DEFAULT, from);
  H5Sclose(packed);
  H5Sclose(stored);
}

hid_t timeless(hid_t property_class) {
  const hid_t properties = H5Pcreate(property_class);
  H5Pset_obj_track_times(properties, false);
  return properties;
}

hid_t make_dataset(hid_t owner, const char *name, hid_t type, int rank, const hsize_t *shape,
                   hid_t properties) {
  const hid_t space = H5Screate_simple(rank, shape, NULL);
  const hid_t dataset = H5Dcreate2(owner, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
  H5Sclose(space);
  H5Pclose(properties);
  return dataset;
}

void put_dataset(hid_t owner, const char *name, hid_t type, int rank, const hsize_t *shape,
                 const void *values) {
  const hid_t dataset = make_dataset(owner, name, type, rank, shape, timeless(H5P_DATASET_CREATE));
  H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  H5Dclose(dataset);
}

hid_t make_group(hid_t owner, const char *name) {
  const hid_t properties = timeless(H5P_GROUP_CREATE);
  const hid_t group = H5Gcreate2(owner, name, H5P_DEFAULT, properties, H5P_DEFAULT);
  H5Pclose(properties);
  return group;
}
