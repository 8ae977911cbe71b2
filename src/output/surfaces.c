// At the end: each body's walls as a CSV file, with a row for each.
#include <math.h>
#include <stdlib.h>

#include "solver/wall_loads.h"
#include "watcher.h"

// Of a cell. A wall that is shorter tells only that the outline touches a node.
static const double LEAST_LENGTH = 1e-9;

static bool is_wall_of(const cut_grid *g, int face, int body) {
  return face != UNSET && g->faces.items[face].kind == ON_WALL &&
         g->faces.items[face].beyond == body;
}

static double bend_before(const cut_grid *g, int wall) {
  const double *own = g->faces.items[wall].normal,
               *before = g->faces.items[g->face_plans.items[wall].previous].normal;
  return 1 - (own[0] * before[0] + own[1] * before[1]);
}

// Where a stretch of the body's wetted surface starts. A closed one starts at its sharpest corner.
static int start_of_stretch(const cut_grid *g, int wall, int body) {
  int sharpest = wall, at = wall;
  do {
    if (!is_wall_of(g, g->face_plans.items[at].previous, body))
      return at;
    sharpest = bend_before(g, at) > bend_before(g, sharpest) + 1e-9 ? at : sharpest;
    at = g->face_plans.items[at].previous;
  } while (at != wall);
  return sharpest;
}

static void print_wall(const problem *p, const cut_grid *g, int wall, const wall_load *load,
                       FILE *out) {
  const cut_face *face = &g->faces.items[wall];
  const cut_piece *piece = &g->pieces[face->piece];
  const piece_border *b = &g->face_plans.items[wall].border;
  const double unit_length = g->lines.least_size;
  const vector at = moved(centre_of_cell(g, piece->i, piece->j), 1, halfway(b->from, b->to));
  if (distance(b->from, b->to) < LEAST_LENGTH * unit_length)
    return;
  fprintf(out, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g", at.x, at.y, load->pressure,
          0 - face->normal[0], 0 - face->normal[1],
          face->area * unit_length *
              (p->grid.geometry == AXISYMMETRIC ? 2 * M_PI * unit_length : 1));
  if (is_viscous(p))
    fprintf(out, ",%.17g,%.17g,%.17g", load->shear_stress + 0.0, load->heat_flux + 0.0,
            load->normal_stress + 0.0);
  fputc('\n', out);
}

// Each stretch in turn, anticlockwise round the body. `loads` has one for each face.
static bool write_surface_table(const output_context *c, int body, const cut_grid *g,
                                const wall_load *loads, report *r) {
  const file_name name = name_file(&c->output->prefix, FILE_TABLE, 0,
                                   part_for_surface(&c->problem->bodies.items[body]).text);
  bool *is_printed = allocate_or_fail(r, (size_t)g->faces.count + 1, sizeof *is_printed);
  FILE *out = is_printed ? begin_file(&name, r) : NULL;
  if (out)
    fprintf(out, "x,y,pressure,normal_x,normal_y,area%s\n",
            is_viscous(c->problem) ? ",shear_stress,heat_flux,normal_stress" : "");
  for (int n = 0; n < g->faces.count && out; n++) {
    if (!is_wall_of(g, n, body) || is_printed[n])
      continue;
    for (int wall = start_of_stretch(g, n, body); is_wall_of(g, wall, body) && !is_printed[wall];
         wall = g->face_plans.items[wall].next) {
      is_printed[wall] = true;
      print_wall(c->problem, g, wall, &loads[wall], out);
    }
  }
  free(is_printed);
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
