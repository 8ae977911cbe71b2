// At the end: each body's walls as a CSV file, with a row for each; and likewise each no-slip side.
#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "plot/plot.h"
#include "solver/wall_loads.h"
#include "watcher.h"

// Of a cell. A wall that is shorter tells only that the outline touches a node.
static const double LEAST_LENGTH = 1e-9;

static bool is_wall_of(const cut_grid *g, int face, int body) {
  return face != UNSET && g->faces.items[face].kind == ON_WALL &&
         g->faces.items[face].beyond == body && !g->pieces[g->faces.items[face].piece].is_in_margin;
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

static FILE *begin_table(const output_context *c, const char *owner, file_name *name, report *r) {
  *name = name_file(&c->output->prefix, FILE_TABLE, 0, part_for_surface(owner).text);
  FILE *out = is_clean(r) ? begin_file(name, r) : NULL;
  if (out)
    fprintf(out, "x,y,pressure,normal_x,normal_y,area%s%s%s\n",
            is_viscous(c->problem) ? ",shear_stress,heat_flux,normal_stress" : "",
            c->problem->stream.is_given ? ",pressure_coefficient" : "",
            c->problem->stream.is_given && is_viscous(c->problem) ? ",friction_coefficient" : "");
  return out;
}

static double pressure_coefficient(const problem *p, const wall_load *load) {
  return (load->pressure - p->stream.state[W_PRESSURE]) / dynamic_pressure(&p->stream);
}

// `normal` points into the wall.
static void print_row(const problem *p, vector at, vector normal, double area,
                      const wall_load *load, FILE *out) {
  fprintf(out, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g", at.x, at.y, load->pressure, 0 - normal.x,
          0 - normal.y, area);
  if (is_viscous(p))
    fprintf(out, ",%.17g,%.17g,%.17g", load->shear_stress + 0.0, load->heat_flux + 0.0,
            load->normal_stress + 0.0);
  if (p->stream.is_given)
    fprintf(out, ",%.17g", pressure_coefficient(p, load));
  if (p->stream.is_given && is_viscous(p))
    fprintf(out, ",%.17g", load->shear_stress / dynamic_pressure(&p->stream) + 0.0);
  fputc('\n', out);
}

static void print_wall(const problem *p, const cut_grid *g, int wall, const wall_load *load,
                       FILE *out) {
  const cut_face *face = &g->faces.items[wall];
  const cut_piece *piece = &g->pieces[face->piece];
  const piece_border *b = &g->face_plans.items[wall].border;
  const double unit_length = g->lines.least_size;
  const vector at = moved(centre_of_cell(g, piece->i, piece->j), 1, halfway(b->from, b->to));
  if (distance(b->from, b->to) >= LEAST_LENGTH * unit_length)
    print_row(p, at, pair(face->normal),
              face->area * unit_length *
                  (p->grid.geometry == AXISYMMETRIC ? 2 * M_PI * unit_length : 1),
              load, out);
}

// Each stretch in turn, anticlockwise round the body. `loads` has one for each face.
static bool write_surface_table(const output_context *c, int body, const cut_grid *g,
                                const wall_load *loads, report *r) {
  file_name name;
  bool *is_printed = allocate_or_fail(r, (size_t)g->faces.count + 1, sizeof *is_printed);
  const problem *p = c->problem;
  double(*curve)[2] = allocate_or_fail(r, 2 * (size_t)g->faces.count + 1, sizeof *curve);
  int points = 0;
  FILE *out = begin_table(c, p->bodies.items[body].name, &name, r);
  for (int n = 0; n < g->faces.count && out && is_printed && curve; n++) {
    if (!is_wall_of(g, n, body) || is_printed[n])
      continue;
    for (int wall = start_of_stretch(g, n, body); is_wall_of(g, wall, body) && !is_printed[wall];
         wall = g->face_plans.items[wall].next) {
      is_printed[wall] = true;
      print_wall(c->problem, g, wall, &loads[wall], out);
      curve[points][0] = g->faces.items[wall].middle[0];
      curve[points++][1] =
          p->stream.is_given ? pressure_coefficient(p, &loads[wall]) : loads[wall].pressure;
    }
    curve[points][0] = curve[points][1] = NAN; // a gap
    points++;
  }
  if (end_file(out, &name, r) && draws_surfaces(p)) {
    name = name_file(&c->output->prefix, FILE_DIAGRAM, 0,
                     part_for_surface(p->bodies.items[body].name).text);
    plot_graphs(&(graph){"x", p->stream.is_given ? "pressure coefficient" : "pressure",
                         (const double(*)[2])curve, points, SCALE_LINEAR,
                         p->stream.is_given ? 0 : NAN, ""},
                1, &name, r);
  }
  free(curve);
  free(is_printed);
  return is_clean(r);
}

// Of a side's face beside cell (i, j): the length that no body covers, and in `middle` its centre
// from the face's own.
static double wetted_length(const body_geometry *geometry, side which, int i, int j, double whole,
                            double *middle) {
  const cut_grid *g = &geometry->grid;
  const span pieces = pieces_at(geometry, i, j);
  double length = 0, moment = 0;
  for (int piece = pieces.first; piece < pieces.first + pieces.count; piece++)
    EACH_IN(n, g->plans[piece].faces) {
      const piece_border *b = &g->face_plans.items[n].border;
      const double own = g->faces.items[n].kind == AT_SIDE && g->faces.items[n].beyond == (int)which
                             ? distance(b->from, b->to)
                             : 0;
      length += own;
      moment += own * part_along(halfway(b->from, b->to), which < BOTTOM);
    }
  *middle = length > 0 ? moment / length : 0;
  return pieces.count > 0 ? length : whole;
}

// Toward greater x or y.
static bool write_side_table(const output_context *c, side which, const body_geometry *geometry,
                             const wall_load *loads, report *r) {
  const problem *p = c->problem;
  const mesh *m = &p->mesh;
  const int axis = (int)which / 2, edge = which % 2 ? count_along(m, axis) - 1 : 0;
  file_name name;
  FILE *out = begin_table(c, side_names[which], &name, r);
  for (int n = 0; n < count_along(m, !axis) && out; n++) {
    double middle;
    const double length = wetted_length(geometry, which, axis ? n : edge, axis ? edge : n,
                                        size_along(m, !axis, n), &middle);
    const vector at = on_axes(axis, (axis ? p->grid.y : p->grid.x)[which % 2],
                              centre_along(m, !axis) + offset_along(m, !axis, n, 0) + middle);
    if (loads[n].pressure != 0 && length > 0)
      print_row(p, at, on_axes(axis, which % 2 ? 1 : -1, 0),
                length * (p->grid.geometry == AXISYMMETRIC ? 2 * M_PI * at.y : 1), &loads[n], out);
  }
  return end_file(out, &name, r);
}

static bool observe(scene *s, void *own, event now, report *r) {
  (void)own;
  const output_context *c = &s->context;
  if ((now != AT_END && now != AT_STOP) || !is_clean(r))
    return true;
  for (side which = LEFT; which < SIDE_COUNT; which++) {
    if (!has_side_kind(c->problem, which, SIDE_NO_SLIP))
      continue;
    wall_load *loads = gather_side_loads(s->state, which, r);
    if (is_clean(r) && is_first_rank(s))
      write_side_table(c, which, &s->state->geometry, loads, r);
    free(loads);
    if (!scene_agrees(s, r))
      return false;
  }
  if (c->problem->bodies.count == 0)
    return true;
  wall_load *loads = gather_wall_loads(s->state, c->problem, r);
  for (int n = 0; n < c->problem->bodies.count && is_clean(r) && is_first_rank(s); n++)
    write_surface_table(c, n, &s->state->geometry.grid, loads, r);
  free(loads);
  return scene_agrees(s, r);
}

const watcher surface_watcher = {.is_wanted = is_executing, .observe = observe};
