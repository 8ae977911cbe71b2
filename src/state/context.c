#include "state/context.h"

#include "gas/mixture.h"
#include "grid/grid.h"
#include "problem/axes.h"
#include "scheme/low_mach.h"
#include "scheme/runge_kutta.h"
#include "storage.h"

int ghost_depth_of(const problem *p) {
  return p->bodies.count > 0 ? CUT_CELL_REACH : reach_of_scheme((scheme_kind)p->solver.scheme);
}

int count_of_planes(const problem *p) {
  const int fields = count_of_fields(p);
  return fields + (p->solver.scheme == SCHEME_WENO5 ? fields / 2 : 0) +
         p->terms.plane_count * (int)(sizeof(double) / value_size_of(p)) +
         (gravity_of(p) == VARYING ? 2 : 0) + (p->bodies.count > 0);
}

static model model_of(const problem *p) {
  const bool viscosity_varies = has_gases(&p->mixture) || p->terms.has_viscosity_formula;
  model m = {.is_single = p->precision == PRECISION_SINGLE,
             .gases = first_tracer_of(&p->mixture),
             .scalars = scalar_count(&p->mixture),
             .gravity = gravity_of(p),
             .viscosity = !is_viscous(p)     ? ABSENT
                          : viscosity_varies ? VARYING
                                             : UNIFORM,
             .has_bodies = p->bodies.count > 0,
             .is_axisymmetric = p->grid.geometry == AXISYMMETRIC,
             .uneven = (p->mesh.axes[0].cells ? 1 : 0) | (p->mesh.axes[1].cells ? 2 : 0),
             .scheme = (scheme_kind)p->solver.scheme,
             .flux = (flux_kind)p->solver.flux,
             .limiter = (limiter_kind)p->solver.limiter};
  for (int n = 0; n < p->mixture.tracers; n++)
    m.tracers_diffuse |= p->tracers.items[n].diffusivity > 0;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    m.has_side_states |= !copies_cells(kind_at_end(p, s));
    m.has_walls |= has_side_kind(p, s, SIDE_WALL) || has_side_kind(p, s, SIDE_NO_SLIP);
    m.has_side_fluxes |= side_has_fluxes(p, s);
  }
  m.has_local_steps = p->solver.has_local_steps;
  m.keeps_eddies = may_keep_eddies(&m, false);
  return m;
}

// How far in from a side slow cells begin. Beyond one that they reach, the ghost cells count too.
static int damped_cells_at(const problem *p, side s) {
  const side_kind kind = (side_kind)p->boundary[s].kind;
  if ((s < BOTTOM ? p->mesh.nx : p->mesh.ny) == 1 || kind == SIDE_PERIODIC)
    return -DAMPED_MARGIN;
  if (has_margin(p, s))
    return 0;
  const bool is_axis = s == BOTTOM && p->grid.geometry == AXISYMMETRIC && p->grid.y[0] == 0;
  if (kind == SIDE_NO_SLIP || (is_axis && p->solver.scheme == SCHEME_WENO5))
    return WALL_MARGIN;
  return kind == SIDE_WALL ? -DAMPED_MARGIN : DAMPED_MARGIN;
}

static patch patch_of(const problem *p, span rows) {
  const mesh *m = &p->mesh;
  patch local = {.grid = *m,
                 .first_row = rows.first,
                 .rows = rows.count,
                 .wraps_in_y = p->boundary[BOTTOM].kind == SIDE_PERIODIC,
                 .ghost_depth = ghost_depth_of(p),
                 .inner_radius = p->grid.y[0] / m->dy,
                 .target = INFINITY,
                 .pause = INFINITY};
  local.halo_rows = m->ny == 1 ? 0 : rows.count < m->ny ? MAX_FILTER_DEPTH : local.ghost_depth;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    local.sides[s] = kind_at_end(p, s);
  const bool shares_wrap = rows.count < m->ny && local.sides[TOP] == SIDE_PERIODIC;
  if (rows.first > 0 || shares_wrap)
    local.sides[BOTTOM] = SIDE_RANK;
  if (rows.first + rows.count < m->ny || shares_wrap)
    local.sides[TOP] = SIDE_RANK;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    local.hidden[s] = local.sides[s] == SIDE_RANK ? 0 : margin_of(m, s);

  local.spacing = m->nx == 1 ? m->dy : m->ny == 1 ? m->dx : fmin(m->dx, m->dy);
  local.per_spacing = 1 / local.spacing;
  local.weights[0] = in_any_precision(local.weight_x = m->nx == 1 ? 0 : local.spacing / m->dx);
  local.weights[1] = in_any_precision(local.weight_y = m->ny == 1 ? 0 : local.spacing / m->dy);
  local.quarter_aspect[0] = in_any_precision(m->nx == 1 || m->ny == 1 ? 0 : m->dx / m->dy / 4);
  local.quarter_aspect[1] = in_any_precision(m->nx == 1 || m->ny == 1 ? 0 : m->dy / m->dx / 4);
  local.inland = (block){damped_cells_at(p, LEFT), damped_cells_at(p, BOTTOM) - rows.first,
                         m->nx - damped_cells_at(p, LEFT) - damped_cells_at(p, RIGHT),
                         m->ny - damped_cells_at(p, BOTTOM) - damped_cells_at(p, TOP)};
  return local;
}

// What keeps the step stable beyond the plain grid's limit: a face's coefficient may be twice its
// cell's, a cut cell lies close to its wall, and the axis adds a term.
static transport_laws transport_of_gases(const problem *p, const model *terms, const patch *local) {
  const gas_mixture *m = &p->mixture;
  const double unit = m->gas_constant[0], margin = terms->has_bodies        ? 2
                                                   : terms->is_axisymmetric ? 1.5
                                                                            : 1;
  transport_laws laws = {
      .stiffness = margin * 2 *
                   (local->weight_x * local->weight_x + local->weight_y * local->weight_y) /
                   local->spacing};
  for (int k = 0; k < m->gases; k++) {
    laws.energy_per_pressure[k] = 1 / (m->gamma[k] - 1);
    const gas_settings *g = settings_of_gas(p, k);
    laws.viscosities[k] = fixed_viscosity(p, k);
    laws.conduction_per_viscosity[k] =
        g->gamma / (g->gamma - 1) * (g->gas_constant / unit) / g->prandtl;
  }
  for (int n = 0; n < m->tracers; n++) {
    const double diffusivity = laws.diffusivity[first_tracer_of(m) + n] =
        p->tracers.items[n].diffusivity;
    laws.tracer_speed = fmax(laws.tracer_speed, 2 * laws.stiffness * diffusivity);
  }
  laws.stiffness *= terms->viscosity == VARYING ? 2 : 1;
  laws.speed_times_density = laws.stiffness * laws.viscosities[0] *
                             fmax(4.0 / 3, laws.conduction_per_viscosity[0] * (m->gamma[0] - 1));
  return laws;
}

static parameters parameters_of(const problem *p, const model *terms, const patch *local) {
  const gas_mixture *m = &p->mixture;
  const double gamma = m->gamma[0];
  parameters numbers = {.mixture = *m,
                        .gamma = in_any_precision(gamma),
                        .root_gamma = in_any_precision(sqrt(gamma)),
                        .gamma_less_one = in_any_precision(gamma - 1),
                        .energy_per_pressure = in_any_precision(1 / (gamma - 1)),
                        .transport = transport_of_gases(p, terms, local),
                        .cfl = p->solver.cfl,
                        .max_dt = isnan(p->solver.max_dt) ? INFINITY : p->solver.max_dt,
                        .formulas = p->program};
  for (int k = 0; k < terms->gases; k++) {
    numbers.molar_mass[k] = in_any_precision(m->gas_constant[0] / m->gas_constant[k]);
    numbers.moles_per_mass[k] = in_any_precision(m->gas_constant[k] / m->gas_constant[0]);
  }
  const double half_cell[] = {p->mesh.nx == 1 ? 0 : 0.5 * p->mesh.dx,
                              p->mesh.ny == 1 ? 0 : 0.5 * p->mesh.dy};
  for (int axis = 0; axis < 2; axis++)
    if (terms->gravity == UNIFORM && p->gravity[axis].text)
      numbers.half_cell_gravity[axis] =
          p->program.code[p->gravity[axis].code.first].constant * half_cell[axis];
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    numbers.is_timed[s] = is_timed_side(p, s);
    numbers.has_fluxes[s] = side_has_fluxes(p, s);
    numbers.has_moving_ends[s] = has_moving_ends(p, s);
  }
  return numbers;
}

void take_terms(context *ctx, const problem *p) {
  const compiled_terms *terms = &p->terms;
  model *m = &ctx->model;
  m->has_viscosity_formula = terms->has_viscosity_formula;
  m->sourced = terms->sourced;
  m->reacting = terms->reacting;
  m->sources_read = terms->sources_read;
  m->sources_stiffen = terms->sources_stiffen;
  m->factor_planes = terms->plane_count;
  ctx->parameters.routines = terms->routines;
  memcpy(ctx->parameters.numbers, terms->numbers, sizeof terms->numbers);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    ctx->parameters.segments[s] = p->boundary[s].compiled;
}

context context_of(const problem *p, span rows) {
  context ctx = {.model = model_of(p), .patch = patch_of(p, rows)};
  ctx.parameters = parameters_of(p, &ctx.model, &ctx.patch);
  take_terms(&ctx, p);
  return ctx;
}

context with_margins(context ctx, unsigned axes) {
  patch *local = &ctx.patch;
  const int left = axes & 1 ? local->hidden[LEFT] : 0, below = axes & 2 ? local->hidden[BOTTOM] : 0;
  local->grid = mesh_with_margins(local->grid, axes);
  local->first_row += local->grid.margins[BOTTOM] - below;
  local->rows += below + (axes & 2 ? local->hidden[TOP] : 0);
  local->origin =
      -(below * (ptrdiff_t)(local->pitch / (ctx.model.is_single ? sizeof(float) : sizeof(double))) +
        left);
  local->inland.i += left;
  local->inland.j += below;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    local->hidden[s] = axes >> s / 2 & 1 ? 0 : local->hidden[s];
  return ctx;
}
