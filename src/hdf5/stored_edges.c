#include "stored_edges.h"

static const char group_name[] = "initial_edges";

void write_edges(hid_t file, const initial_edges *edges) {
  hid_t group = H5I_INVALID_HID;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    if (!edges->host[s])
      continue;
    group = group < 0 ? make_group(file, group_name) : group;
    const hsize_t shape[] = {(hsize_t)edges->fields, edges->length[s]};
    const hid_t dataset = make_dataset(group, side_names[s], H5T_NATIVE_DOUBLE, 2, shape,
                                       timeless(H5P_DATASET_CREATE));
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, edges->host[s]);
    H5Dclose(dataset);
  }
  if (group >= 0)
    H5Gclose(group);
}

static void read_edge(hid_t file, const char *path, initial_edges *edges, side which, report *r) {
  char name[32];
  snprintf(name, sizeof name, "%s/%s", group_name, side_names[which]);
  if (H5Lexists(file, group_name, H5P_DEFAULT) <= 0 || H5Lexists(file, name, H5P_DEFAULT) <= 0)
    return;
  const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
  if (H5Sget_simple_extent_npoints(space) == edges->fields * (hssize_t)edges->length[which])
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, edges->host[which]);
  else
    refuse(r, "%s: %s does not have the shape (%d, %zu)", path, name, edges->fields,
           edges->length[which]);
  H5Sclose(space);
  H5Dclose(dataset);
}

bool read_edges(const char *path, initial_edges *edges, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  for (side s = LEFT; s < SIDE_COUNT && is_clean(r); s++)
    if (edges->host[s])
      read_edge(file, path, edges, s, r);
  return end_reading(path, file, &guard, r);
}
