#include "maps.h"

#include <math.h>
#include <stdlib.h>

#include "hdf5/guard.h"
#include "state/maps/maps.h"

static void store_map(const file_name *name, const flow_state *state, const char *map,
                      const double *values, report *r) {
  const patch *local = &state->storage.context.patch;
  const hsize_t shape[] = {(hsize_t)local->grid.ny, (hsize_t)local->grid.nx};
  hdf5_guard guard;
  const hid_t file = begin_writing(name, HDF5_UPDATE, &guard),
              group = has_link(file, MAPS_GROUP) ? H5Gopen2(file, MAPS_GROUP, H5P_DEFAULT)
                                                 : make_group(file, MAPS_GROUP),
              dataset = has_link(group, map) ? H5Dopen2(group, map, H5P_DEFAULT)
                                             : make_dataset(group, map, H5T_NATIVE_DOUBLE, 2, shape,
                                                            timeless(H5P_DATASET_CREATE));
  transfer_block(dataset, size_of_grid(&local->grid), local->first_row, all_cells(local),
                 H5T_NATIVE_DOUBLE, NULL, values);
  H5Dclose(dataset);
  H5Gclose(group);
  end_writing(name, file, &guard, r);
}

static double *room_for_map(const flow_state *state, report *r) {
  const size_t cells = cells_in(all_cells(&state->storage.context.patch));
  return state->maps.count > 0 ? allocate_or_fail(r, cells, sizeof(double)) : NULL;
}

void store_exact_maps(const file_name *name, flow_state *state, report *r) {
  double *values = room_for_map(state, r);
  bring_maps_up_to_date(state);
  for (int n = 0; n < state->maps.count && all_agree(state->ranks, r); n++) {
    bool good = true;
    fetch_map(state, n, values);
    await_turn(state->ranks, &good, sizeof good);
    if (good && finish_device(&state->storage, r))
      store_map(name, state, state->maps.settings[n].name, values, r);
    good &= is_clean(r);
    pass_turn(state->ranks, &good, sizeof good);
  }
  free(values);
}

static void read_map(const char *path, const patch *local, const map_settings *map, double *values,
                     report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r),
              owner = H5Gopen2(file, has_link(file, MAPS_GROUP) ? MAPS_GROUP : "/", H5P_DEFAULT);
  for (size_t n = 0; n < cells_in(all_cells(local)); n++)
    values[n] = map->kind == TIME_INTEGRAL ? 0 : NAN;
  if (is_clean(r) && has_link(owner, map->name)) {
    const hid_t dataset = H5Dopen2(owner, map->name, H5P_DEFAULT);
    transfer_block(dataset, size_of_grid(&local->grid), local->first_row, all_cells(local),
                   H5T_NATIVE_DOUBLE, values, NULL);
    H5Dclose(dataset);
  }
  H5Gclose(owner);
  end_reading(path, file, &guard, r);
}

bool import_maps(const char *path, flow_state *state, report *r) {
  double *values = room_for_map(state, r);
  for (int n = 0; n < state->maps.count && is_clean(r); n++) {
    read_map(path, &state->storage.context.patch, &state->maps.settings[n], values, r);
    send_map(state, n, values);
  }
  free(values);
  return is_clean(r);
}
