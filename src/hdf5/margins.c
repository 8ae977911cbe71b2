// A snapshot's margins: for each side the conserved fields, and then the pieces of split cells.
#include <stdlib.h>

#include "field_file.h"
#include "import.h"
#include "problem/axes.h"
#include "state/pieces/split_pieces.h"

void put_margins(hid_t group, const margin_values *all, hid_t type) {
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    const tile shape = shape_of_margin(&all->grid, s);
    if (all->of[s])
      put_doubles_as(group, side_names[s], type, 3,
                     (hsize_t[]){(hsize_t)all->fields, (hsize_t)shape.height, (hsize_t)shape.width},
                     all->of[s]);
  }
}

// Returns whether the file has just the margins that this run has along the axes that it stepped.
static bool read_sides(hid_t group, const problem *p, margin_values *all, report *r) {
  unsigned axes = 0;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    axes |= (unsigned)has_link(group, side_names[s]) << s / 2;
  bool fits = allocate_margins(all, p, axes, r);
  for (side s = LEFT; s < SIDE_COUNT && fits; s++) {
    const tile shape = shape_of_margin(&all->grid, s);
    fits = all->of[s] ? read_array(group, side_names[s],
                                   (size_t)all->fields * (size_t)shape.height * (size_t)shape.width,
                                   all->of[s])
                      : !has_link(group, side_names[s]);
  }
  return fits;
}

static hid_t open_margins(hid_t file, const report *r) {
  return is_clean(r) && has_link(file, MARGINS_GROUP) ? H5Gopen2(file, MARGINS_GROUP, H5P_DEFAULT)
                                                      : H5I_INVALID_HID;
}

bool read_margins(const char *path, const problem *p, margin_values *all, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r), group = open_margins(file, r);
  if (group >= 0 && !read_sides(group, p, all, r))
    free_margins(all);
  if (group >= 0)
    H5Gclose(group);
  return end_reading(path, file, &guard, r);
}

bool import_margins(const char *path, flow_state *state, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r), group = open_margins(file, r);
  const cut_grid *g = &state->geometry.grid;
  margin_values all = {0};
  double *pieces =
      g->split_count > 0
          ? allocate_or_fail(r, (size_t)g->split_count * (size_t)state->table.independent,
                             sizeof *pieces)
          : NULL;
  if (all_agree(state->ranks, r))
    gather_pieces(&state->storage, &state->geometry, state->ranks, pieces, r);
  if (group >= 0 && is_clean(r) && read_sides(group, state->problem, &all, r) &&
      read_pieces(group, g, true, &state->table, pieces, r) && !*guard.cause) {
    restore_margins(state, &all);
    send_pieces(&state->storage, &state->geometry, pieces, r);
    if (state->step == 0) {
      hold_margins(state, all);
      all = (margin_values){0};
    }
  }
  if (group >= 0)
    H5Gclose(group);
  free_margins(&all);
  free(pieces);
  return end_reading(path, file, &guard, r);
}
