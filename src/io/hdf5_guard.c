#include "hdf5_guard.h"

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

void begin_guard(hdf5_guard *guard) {
  *guard = (hdf5_guard){0};
  if (H5Eget_auto2(H5E_DEFAULT, &guard->earlier_handler, &guard->earlier_data) < 0 ||
      H5Eset_auto2(H5E_DEFAULT, on_failure, guard) < 0)
    snprintf(guard->cause, sizeof guard->cause, "HDF5 does not start");
}

bool end_guard(hdf5_guard *guard) {
  H5Eset_auto2(H5E_DEFAULT, guard->earlier_handler, guard->earlier_data);
  return !*guard->cause;
}

hid_t open_hdf5(const char *path, hdf5_access mode) {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS), creation = H5Pcreate(H5P_FILE_CREATE);
  H5Pset_file_locking(access, false, true);
  // Room for a row of large chunks, which would otherwise be inflated again for every block.
  H5Pset_cache(access, 0, 10007, 128 << 20, 1);
  H5Pset_obj_track_times(creation, false);
  const hid_t file = mode == HDF5_CREATE
                         ? H5Fcreate(path, H5F_ACC_TRUNC, creation, access)
                         : H5Fopen(path, mode == HDF5_READ ? H5F_ACC_RDONLY : H5F_ACC_RDWR, access);
  H5Pclose(creation);
  H5Pclose(access);
  return file;
}

hid_t begin_reading(const char *path, hdf5_guard *guard, report *r) {
  begin_guard(guard);
  const hid_t file = open_hdf5(path, HDF5_READ);
  int64_t version = 0;
  if (file >= 0 && read_attribute(file, "format_version", H5T_NATIVE_INT64, &version) &&
      version > FORMAT_VERSION)
    refuse(r,
           "%s has format version %lld, but this flowinit reads up to version %d; use a newer one",
           path, (long long)version, FORMAT_VERSION);
  if (file < 0)
    refuse(r, "cannot read %s as HDF5: %s", path, guard->cause);
  return file;
}

bool end_reading(const char *path, hid_t file, hdf5_guard *guard, report *r) {
  H5Fclose(file);
  return end_guard(guard) ? is_clean(r) : refuse(r, "cannot read %s: %s", path, guard->cause);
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

void transfer_block(hid_t dataset, const subdomain *sub, block at, hid_t type, void *into,
                    const void *from) {
  const hsize_t start[] = {(hsize_t)sub->first_row + (hsize_t)at.j, (hsize_t)at.i};
  const hsize_t count[] = {(hsize_t)at.height, (hsize_t)at.width};
  const hid_t stored = H5Dget_space(dataset), packed = H5Screate_simple(2, count, NULL);
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, count, NULL);
  if (into)
    H5Dread(dataset, type, packed, stored, H5P_DEFAULT, into);
  else
    H5Dwrite(dataset, type, packed, stored, H5P_DEFAULT, from);
  H5Sclose(packed);
  H5Sclose(stored);
}
