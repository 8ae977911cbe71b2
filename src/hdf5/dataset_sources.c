// Where a dataset's values really lie. HDF5 reads zeros, with no error, for
// those that are missing.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "field_file.h"

enum { MAX_NESTING = 16, LABEL_BYTES = 2048 };

// A dataset, and how messages call it.
typedef struct {
  hid_t id, creation;
  const char *label;
  int nesting;
} dataset;

static hid_t open_nested(hid_t file, const char *name, const char *label, int nesting, report *);

static void explain_absence(hid_t file, const char *name, const char *label, report *r) {
  H5L_info_t link;
  char value[2 * PATH_MAX] = "";
  const char *target_file, *target;
  if (H5Lget_info(file, name, &link, H5P_DEFAULT) < 0)
    refuse(r, "%s is not in that file", label);
  else if (link.type == H5L_TYPE_HARD ||
           H5Lget_val(file, name, value, sizeof value - 1, H5P_DEFAULT) < 0)
    return; // the guard has the cause
  else if (link.type == H5L_TYPE_SOFT)
    refuse(r, "%s is a link to %s, which cannot be opened", label, value);
  else if (H5Lunpack_elink_val(value, sizeof value, NULL, &target_file, &target) >= 0)
    refuse(r, "%s is a link to %s in %s, which cannot be opened", label, target, target_file);
}

static void check_filters(const dataset *d, report *r) {
  for (int n = 0; n < H5Pget_nfilters(d->creation) && is_clean(r); n++) {
    char name[64] = "";
    const H5Z_filter_t filter =
        H5Pget_filter2(d->creation, (unsigned)n, NULL, NULL, NULL, sizeof name, name, NULL);
    if (filter >= 0 && H5Zfilter_avail(filter) <= 0)
      refuse(r,
             "%s needs the HDF5 filter %d (%s), which is not installed; write it with gzip or no "
             "compression, or set HDF5_PLUGIN_PATH to the folder of that filter's plugin",
             d->label, filter, *name ? name : "unnamed");
  }
}

static hsize_t count_values(hid_t id) {
  const hid_t space = H5Dget_space(id);
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  H5Sclose(space);
  return count > 0 ? (hsize_t)count : 0;
}

static void check_external_storage(const dataset *d, report *r) {
  char prefix[PATH_MAX] = "", name[PATH_MAX] = "", path[2 * PATH_MAX];
  const hid_t access = H5Dget_access_plist(d->id), type = H5Dget_type(d->id);
  H5Pget_efile_prefix(access, prefix, sizeof prefix);
  hsize_t left = count_values(d->id) * H5Tget_size(type);
  H5Tclose(type);
  H5Pclose(access);
  for (int n = 0; n < H5Pget_external_count(d->creation) && left > 0 && is_clean(r); n++) {
    off_t offset = 0;
    hsize_t size = 0;
    H5Pget_external(d->creation, (unsigned)n, sizeof name - 1, name, &offset, &size);
    const bool has_prefix = *prefix && *name != '/';
    snprintf(path, sizeof path, "%s%s%s", has_prefix ? prefix : "", has_prefix ? "/" : "", name);
    size = size < left ? size : left;
    left -= size;
    struct stat found;
    if (stat(path, &found) != 0)
      refuse(r, "%s keeps its values in %s: %s", d->label, path, strerror(errno));
    else if ((hsize_t)found.st_size < (hsize_t)offset + size)
      refuse(r, "%s keeps its values in %s, which has %lld bytes of the %llu needed", d->label,
             path, (long long)found.st_size, (unsigned long long)offset + size);
  }
}

// With the settings that HDF5 itself will use, so that this fails whenever that would.
static hid_t open_in_folder(hid_t parent, const char *folder, size_t length, const char *name) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%.*s%s%s", (int)length, folder, length > 0 ? "/" : "", name);
  unsigned intent = H5F_ACC_RDONLY;
  H5Fget_intent(parent, &intent);
  const hid_t access = H5Fget_access_plist(parent);
  H5Pset_fclose_degree(access, H5F_CLOSE_WEAK);
  hdf5_guard attempt;
  begin_guard(&attempt);
  const hid_t file = H5Fopen(path, intent, access);
  end_guard(&attempt);
  H5Pclose(access);
  return file;
}

static hid_t open_beside(hid_t parent, const char *path, const char *name) {
  const char *slash = strrchr(path, '/');
  return open_in_folder(parent, path, slash ? (size_t)(slash + 1 - path) : 0, name);
}

// In the order of the search that H5Pset_virtual's manual gives.
static hid_t open_source_file(const dataset *d, hid_t parent, const char *name) {
  if (strcmp(name, ".") == 0)
    return H5Freopen(parent);
  hid_t file = H5I_INVALID_HID;
  if (*name == '/') {
    file = open_in_folder(parent, "", 0, name);
    name = strrchr(name, '/') + 1;
  }
  for (const char *list = getenv("HDF5_VDS_PREFIX"); file < 0 && list && *list;) {
    const size_t length = strcspn(list, ":");
    file = open_in_folder(parent, list, length, name);
    list += length + (list[length] == ':');
  }
  char prefix[PATH_MAX] = "", path[PATH_MAX] = "", resolved[PATH_MAX];
  const hid_t access = H5Dget_access_plist(d->id);
  H5Pget_virtual_prefix(access, prefix, sizeof prefix);
  H5Pclose(access);
  H5Fget_name(parent, path, sizeof path);
  if (file < 0 && *prefix)
    file = open_in_folder(parent, prefix, strlen(prefix), name);
  if (file < 0)
    file = open_beside(parent, path, name);
  if (file < 0)
    file = open_in_folder(parent, "", 0, name);
  return file < 0 && realpath(path, resolved) ? open_beside(parent, resolved, name) : file;
}

// In a source's name, %% stands for % and %b for the number of a block. Returns whether it had %b.
static bool expand_name(char name[PATH_MAX], hsize_t number) {
  char pattern[PATH_MAX];
  memcpy(pattern, name, PATH_MAX);
  bool is_numbered = false;
  char *next = name;
  for (const char *letter = pattern; *letter && next < name + PATH_MAX - 32; letter++)
    if (*letter == '%' && letter[1] && *++letter == 'b') {
      next += snprintf(next, 32, "%llu", (unsigned long long)number);
      is_numbered = true;
    } else {
      *next++ = *letter;
    }
  *next = '\0';
  return is_numbered;
}

// How many of an unlimited selection's blocks start within the dataset; 0 for a limited one.
static hsize_t count_unlimited_blocks(const dataset *d, hid_t selection) {
  hsize_t shape[H5S_MAX_RANK], start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK],
      size[H5S_MAX_RANK];
  if (H5Sget_select_type(selection) != H5S_SEL_HYPERSLABS ||
      H5Sis_regular_hyperslab(selection) <= 0 ||
      H5Sget_regular_hyperslab(selection, start, stride, count, size) < 0)
    return 0;
  const hid_t space = H5Dget_space(d->id);
  const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
  H5Sclose(space);
  for (int n = 0; n < rank; n++)
    if (count[n] == H5S_UNLIMITED || size[n] == H5S_UNLIMITED)
      return shape[n] > start[n] ? (shape[n] - start[n] - 1) / stride[n] + 1 : 1;
  return 0;
}

// Returns whether the mapping's names are numbered, so that its next block has another source.
static bool check_source(const dataset *d, size_t mapping, hsize_t number, hsize_t values,
                         report *r) {
  char path[PATH_MAX] = "", name[PATH_MAX] = "", label[LABEL_BYTES];
  H5Pget_virtual_filename(d->creation, mapping, path, sizeof path - 1);
  H5Pget_virtual_dsetname(d->creation, mapping, name, sizeof name - 1);
  const bool numbers_files = expand_name(path, number), numbers_names = expand_name(name, number);
  snprintf(label, sizeof label, "%.1200s is virtual, and its source %.200s in %.500s", d->label,
           name, path);
  const hid_t parent = H5Iget_file_id(d->id), file = open_source_file(d, parent, path);
  if (file < 0) {
    refuse(r, "%s cannot be opened: that file is missing, locked or not HDF5", label);
  } else {
    const hid_t source = open_nested(file, name, label, d->nesting + 1, r);
    if (is_clean(r) && source > 0 && count_values(source) < values)
      refuse(r, "%s has fewer values than are mapped from it", label);
    if (source > 0)
      H5Dclose(source);
    H5Fclose(file);
  }
  H5Fclose(parent);
  return numbers_files || numbers_names;
}

static void check_virtual_sources(const dataset *d, report *r) {
  size_t mappings = 0;
  H5Pget_virtual_count(d->creation, &mappings);
  const hid_t mapped = H5Dget_space(d->id);
  H5Sselect_none(mapped);
  bool is_covered = false;
  for (size_t n = 0; n < mappings && is_clean(r); n++) {
    const hid_t selection = H5Pget_virtual_vspace(d->creation, n);
    const hsize_t blocks = count_unlimited_blocks(d, selection);
    const hsize_t values = blocks > 0 ? 0 : (hsize_t)H5Sget_select_npoints(selection);
    for (hsize_t k = 0; check_source(d, n, k, values, r) && k + 1 < blocks && is_clean(r);)
      k++;
    if (blocks > 0 || H5Sget_select_type(selection) == H5S_SEL_ALL)
      is_covered = true;
    else if (values > 0 && H5Sget_select_type(mapped) == H5S_SEL_NONE)
      H5Sselect_copy(mapped, selection);
    else if (values > 0)
      H5Smodify_select(mapped, H5S_SELECT_OR, selection);
    H5Sclose(selection);
  }
  H5D_fill_value_t fill = H5D_FILL_VALUE_DEFAULT;
  H5Pfill_value_defined(d->creation, &fill);
  const hsize_t given = (hsize_t)H5Sget_select_npoints(mapped), all = count_values(d->id);
  if (!is_covered && given < all && fill != H5D_FILL_VALUE_USER_DEFINED)
    refuse(r, "%s is virtual, and has a source for only %llu of its %llu values, and no fill value",
           d->label, (unsigned long long)given, (unsigned long long)all);
  H5Sclose(mapped);
}

static hid_t open_nested(hid_t file, const char *name, const char *label, int nesting, report *r) {
  const hid_t id = H5Oopen(file, name, H5P_DEFAULT);
  if (id < 0) {
    explain_absence(file, name, label, r);
    return id;
  }
  if (H5Iget_type(id) != H5I_DATASET) {
    refuse(r, "%s is not a dataset", label);
    H5Oclose(id);
    return H5I_INVALID_HID;
  }
  const dataset d = {id, H5Dget_create_plist(id), label, nesting};
  check_filters(&d, r);
  if (nesting > MAX_NESTING)
    refuse(r, "%s is nested past the limit of %d; do the sources form a circle?", label,
           MAX_NESTING);
  else if (H5Pget_layout(d.creation) == H5D_VIRTUAL)
    check_virtual_sources(&d, r);
  else
    check_external_storage(&d, r);
  H5Pclose(d.creation);
  return id;
}

hid_t open_whole_dataset(hid_t file, const char *path, const char *name, report *r) {
  char label[LABEL_BYTES];
  snprintf(label, sizeof label, "%s: %s", path, name);
  return open_nested(file, name, label, 0, r);
}
