// At the end: each body's wall as a CSV file, with a row for each cell's piece of it.
#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "math/power.h"
#include "solver/wall_loads.h"
#include "watcher.h"

typedef struct {
  const cut_grid *grid;
  int body;
  bool *is_listed;
} outline_walk;

// The nearest piece of wall in the next cell that lies on along the outline, with the body on the
// left for a `sense` of 1; or NULL.
static const cut_cell *next_piece(const outline_walk *w, const cut_cell *from, int sense) {
  const cut_cell *nearest = NULL;
  double least = INFINITY;
  for (int n = 0; n < NEIGHBOURS; n++) {
    const int across = n % 3 - 1, up = n / 3 - 1;
    const cut_cell *c = find_cut_cell(w->grid, from->i + across, from->j + up);
    if (!c || !(from->stencil >> n & 1) || c->body != w->body || w->is_listed[c - w->grid->cells])
      continue;
    const double x = across + c->wall_centre[0] - from->wall_centre[0],
                 y = up + c->wall_centre[1] - from->wall_centre[1];
    const double onward =
        x * (from->normal[1] + c->normal[1]) - y * (from->normal[0] + c->normal[0]);
    if (sense * onward > 0 && hypotenuse(x, y) < least) {
      nearest = c;
      least = hypotenuse(x, y);
    }
  }
  return nearest;
}

// Adds the pieces that follow from `first`, or that lead to it, and returns the list's new length.
static int follow(const outline_walk *w, const cut_cell *first, int sense, int *list, int count) {
  for (const cut_cell *c = first; (c = next_piece(w, c, sense)); count++) {
    list[count] = (int)(c - w->grid->cells);
    w->is_listed[list[count]] = true;
  }
  return count;
}

// Each part of the outline in turn, anticlockwise round the body.
static int list_pieces(const outline_walk *w, int *list) {
  int count = 0;
  for (int n = 0; n < w->grid->count; n++) {
    if (w->grid->cells[n].body != w->body || w->is_listed[n])
      continue;
    const int start = count;
    w->is_listed[list[count] = n] = true;
    count = follow(w, &w->grid->cells[n], -1, list, count + 1);
    for (int low = start, high = count - 1; low < high; low++, high--) {
      const int kept = list[low];
      list[low] = list[high];
      list[high] = kept;
    }
    count = follow(w, &w->grid->cells[n], 1, list, count);
  }
  return count;
}

// `loads` has one for each cut cell.
static bool write_surface_table(const output_context *c, int body, const cut_grid *grid,
                                const wall_load *loads, report *r) {
  const mesh *m = &c->problem->mesh;
  const file_name name = name_file(&c->output->prefix, FILE_TABLE, 0,
                                   part_for_surface(&c->problem->bodies.items[body]).text);
  int *pieces = allocate_or_fail(r, (size_t)grid->count + 1, sizeof *pieces);
  const outline_walk walk = {grid, body,
                             allocate_or_fail(r, (size_t)grid->count + 1, sizeof(bool))};
  FILE *out = pieces && walk.is_listed ? begin_file(&name, r) : NULL;
  if (out)
    fprintf(out, "x,y,pressure,normal_x,normal_y,area%s\n",
            is_viscous(c->problem) ? ",shear_stress,heat_flux,normal_stress" : "");
  for (int n = 0, count = out ? list_pieces(&walk, pieces) : 0; n < count; n++) {
    const cut_cell *cell = &grid->cells[pieces[n]];
    if (cell->wall_area < 1e-9) // the outline only touches a node of it
      continue;
    const wall_load *load = &loads[pieces[n]];
    const double area = cell->wall_area * fmax(m->dx, m->dy) *
                        (grid->is_axisymmetric ? 2 * M_PI * cell_y(m, cell->j, 0) : 1);
    fprintf(out, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g", cell_x(m, cell->i, cell->wall_centre[0]),
            cell_y(m, cell->j, cell->wall_centre[1]), load->pressure, 0 - cell->normal[0],
            0 - cell->normal[1], area);
    if (is_viscous(c->problem))
      fprintf(out, ",%.17g,%.17g,%.17g", load->shear_stress + 0.0, load->heat_flux + 0.0,
              load->normal_stress + 0.0);
    fputc('\n', out);
  }
  free(pieces);
  free(walk.is_listed);
  return end_file(out, &name, r);
}

static bool observe(scene *s, void *own, event now, report *r) {
  (void)own;
  const output_context *c = &s->context;
  if ((now != AT_END && now != AT_STOP) || c->problem->bodies.count == 0 || !is_clean(r))
    return true;
  wall_load *loads = gather_wall_loads(s->state, c->problem, r);
  for (int n = 0; n < c->problem->bodies.count && is_clean(r) && is_first_rank(s); n++)
    write_surface_table(c, n, &s->state->geometry.grid, loads, r);
  free(loads);
  return scene_agrees(s, r);
}

const watcher surface_watcher = {.is_wanted = is_executing, .observe = observe};
