#include "subdomain.h"

#include <math.h>

#include "physics/mixture.h"

// What keeps the step stable beyond the plain grid's limit: a face's coefficient may be twice its
// cell's, a cut cell lies close to its wall, and the axis adds a term.
static transport_laws transport_of_gases(const problem *p, const subdomain *sub) {
  const gas_mixture *m = &p->mixture;
  const double unit = m->gas_constant[0], margin = p->bodies.count > 0    ? 2
                                                   : sub->is_axisymmetric ? 1.5
                                                                          : 1;
  transport_laws laws = {.viscosity =
                             !is_viscous(p) ? ABSENT
                             : has_gases(m) || !isnan(settings_of_gas(p, 0)->reference_temperature)
                                 ? VARYING
                                 : UNIFORM};
  laws.stiffness =
      margin * 2 * (sub->weight_x * sub->weight_x + sub->weight_y * sub->weight_y) / sub->spacing;
  for (int k = 0; k < m->gases; k++) {
    const gas_settings *g = settings_of_gas(p, k);
    laws.viscosities[k] = g->viscosity;
    laws.conduction_per_viscosity[k] =
        g->gamma / (g->gamma - 1) * (g->gas_constant / unit) / g->prandtl;
    laws.reference_temperature[k] =
        isnan(g->reference_temperature) ? 0 : unit * g->reference_temperature;
    laws.sutherland_temperature[k] =
        isnan(g->sutherland_temperature) ? 0 : unit * g->sutherland_temperature;
  }
  for (int n = 0; n < m->tracers; n++) {
    const double diffusivity = laws.diffusivity[first_tracer_of(m) + n] =
        p->tracers.items[n].diffusivity;
    laws.tracers_diffuse |= diffusivity > 0;
    laws.tracer_speed = fmax(laws.tracer_speed, 2 * laws.stiffness * diffusivity);
  }
  laws.stiffness *= laws.viscosity == VARYING ? 2 : 1;
  laws.speed_times_density = laws.stiffness * laws.viscosities[0] *
                             fmax(4.0 / 3, laws.conduction_per_viscosity[0] * (m->gamma[0] - 1));
  return laws;
}

// Its planes come later, if it needs them.
static gravity_field gravity_field_of(const problem *p) {
  gravity_field gravity = {gravity_of(p)};
  const double half_cell[] = {p->mesh.nx == 1 ? 0 : 0.5 * p->mesh.dx,
                              p->mesh.ny == 1 ? 0 : 0.5 * p->mesh.dy};
  for (int axis = 0; axis < 2 && gravity.presence == UNIFORM; axis++)
    gravity.uniform[axis] =
        p->gravity[axis].text
            ? p->program.code[p->gravity[axis].code.first].constant * half_cell[axis]
            : 0;
  return gravity;
}

int count_of_planes(const problem *p) {
  const int fields = count_of_fields(p);
  return fields + (p->solver.scheme == SCHEME_WENO5 ? fields / 2 : 0) +
         (has_sources(p) ? STATE_SIZE : 0) + (gravity_of(p) == VARYING ? 2 : 0) +
         (p->bodies.count > 0);
}

subdomain subdomain_of(const problem *p, span rows, int ghost_depth) {
  const mesh *m = &p->mesh;
  subdomain sub = {.grid = *m,
                   .first_row = rows.first,
                   .rows = rows.count,
                   .ghost_depth = ghost_depth,
                   .mixture = p->mixture};
  // Nothing flows along a direction one cell wide, whatever its sides.
  for (int s = 0; s < SIDE_COUNT; s++)
    sub.sides[s] =
        (s < BOTTOM ? m->nx : m->ny) == 1 ? SIDE_OUTFLOW : (side_kind)p->boundary[s].kind;
  const bool shares_wrap = rows.count < m->ny && sub.sides[TOP] == SIDE_PERIODIC;
  if (rows.first > 0 || shares_wrap)
    sub.sides[BOTTOM] = SIDE_RANK;
  if (rows.first + rows.count < m->ny || shares_wrap)
    sub.sides[TOP] = SIDE_RANK;
  sub.spacing = m->nx == 1 ? m->dy : m->ny == 1 ? m->dx : fmin(m->dx, m->dy);
  sub.weight_x = m->nx == 1 ? 0 : sub.spacing / m->dx;
  sub.weight_y = m->ny == 1 ? 0 : sub.spacing / m->dy;
  sub.per_spacing = 1 / sub.spacing;
  sub.is_axisymmetric = p->grid.geometry == AXISYMMETRIC;
  sub.inner_radius = p->grid.y[0] / m->dy;
  sub.transport = transport_of_gases(p, &sub);
  sub.gravity = gravity_field_of(p);
  return sub;
}
