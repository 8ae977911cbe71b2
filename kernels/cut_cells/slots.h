// Viscous gas between walls a width W apart, where that is too little for the cells to show its
// profile. It has Poiseuille's and Couette's, and a straight one of temperature:
//
//     u_t = -k (u - U),    k = 12 nu / W^2,         U the mean of the walls' velocities,
//     T_t = -r (T - T_w),  r = 4 kappa / (rho cv W^2),  T_w that of their temperatures.
//
// With one wall that slips, k is 3 nu / W^2, and 8 nu / W^2 in a pipe. With one that is adiabatic,
// r is halved. Both may be far too fast for a step, so each piece takes them by the backward Euler
// rule, after its pools have given back. The walls' faces then pass only their pressure.
#ifndef FLOWINIT_CUT_CELLS_SLOTS_H
#define FLOWINIT_CUT_CELLS_SLOTS_H

#include "boundary/side_states.h"
#include "cut_cells/limiting.h"

INLINE bool is_slot(const context *ctx, const cut_piece *p) {
  return TERMS(ctx).viscosity && p->slot.per_width > 0;
}

// Of a side that is a wall, with what its segment gives.
INLINE wall_condition condition_of_side(side_kind kind, const mixed_primitive *given) {
  const wall_condition slip = {true}, no_slip = {false,
                                                 given->flow.density,
                                                 {given->flow.velocity_x, given->flow.velocity_y}};
  return kind == SIDE_NO_SLIP ? no_slip : slip;
}

INLINE wall_condition second_wall_of(const context *ctx, const cut_piece *p, double time) {
  if (p->slot.side < 0)
    return p->slot.conditions[1];
  const side which = (side)p->slot.side;
  mixed_primitive given = {{0, 0, 0, 0}};
  side_kind kind = ctx->patch.sides[which];
  if (TERMS(ctx).has_side_states && kind == SIDE_SEGMENTS)
    kind =
        segments_at(ctx, which, which < BOTTOM ? p->j : p->i,
                    which < BOTTOM ? p->centroid[1] : p->centroid[0], ON_SIDE, time, &given, NULL);
  return condition_of_side(kind, &given);
}

// `ratio` is the step over the spacing.
INLINE void prepare_slot(const context *ctx, const cut_piece *p, const piece_survey *near,
                         double time, real ratio, piece_work *work) {
  const slot_rule none = {0};
  work->slot = none;
  if (!is_slot(ctx, p))
    return;
  slot_rule *rule = &work->slot;
  const wall_condition walls[2] = {p->slot.conditions[0], second_wall_of(ctx, p, time)};
  real sticky = 0, isothermal = 0;
  UNROLL for (int n = 0; n < 2; n++) {
    const real area = (real)p->slot.areas[n];
    sticky += walls[n].slips ? 0 : area;
    isothermal += walls[n].temperature > 0 ? area : 0;
    rule->temperature += area * (real)walls[n].temperature;
  }
  const bool both_stick = !walls[0].slips && !walls[1].slips;
  const real per_width = (real)p->slot.per_width, per_unit = (real)ctx->patch.per_spacing,
             specific_volume = reciprocal(near->u.value[DENSITY]);
  const gas g = gas_of_values(ctx, &near->u);
  rule->firmness = (both_stick ? 6 : 2 + sticky) * per_width;
  rule->friction =
      work->transport.viscosity * per_unit * specific_volume * rule->firmness * sticky * per_width;
  rule->cooling = work->transport.conductivity * per_unit * g.gamma_less_one *
                  reciprocal(near->own.value[W_DENSITY]) * 2 * isothermal * per_width * per_width;
  rule->temperature *= isothermal > 0 ? reciprocal(isothermal) : 0;
  add_to_gradient(&rule->velocity, both_stick ? (real)0.5 : 1, walls[1].velocity);
  rule->is_sheared = both_stick;

  // A pool's mixing must not outrun what seeps along the slot, unless the step has failed.
  const real sound =
      square_root(sound_speed_squared(g, near->own.value[W_PRESSURE], specific_volume));
  rule->slowness = rule->friction * reciprocal(sound);
  if (!work->is_at_fault)
    work->mixing *= share_within(ratio * sound, fused(16, rule->slowness, ratio * sound));
}

// How fast the velocity (n = 0, 1) or the temperature rises away from a body's wall.
INLINE real rise_in_slot(const cut_piece *p, const piece_work *work, int n, real imposed) {
  const slot_rule *rule = &work->slot;
  return n == TEMPERATURE_DIFFUSING
             ? 2 * (real)p->slot.per_width * (work->diffusing[n] - imposed)
             : rule->firmness * fused((real)(-2.0 / 3), n ? rule->velocity.y : rule->velocity.x,
                                      work->diffusing[n]);
}

// `ratio` is the stage's share of the step, over the spacing. A side that moves works on the gas.
INLINE void relax_in_slot(const context *ctx, const cut_piece *p, const slot_rule *rule, real ratio,
                          cell_values *u) {
  const real density = u->value[DENSITY], rubbed = ratio * rule->friction,
             share = rubbed * reciprocal(1 + rubbed);
  UNROLL for (int axis = 0; axis < 2; axis++) {
    const real imposed = axis ? rule->velocity.y : rule->velocity.x;
    const real gain = share * fused(density, imposed, -u->value[MOMENTUM_X + axis]);
    u->value[MOMENTUM_X + axis] += gain;
    u->value[TOTAL_ENERGY] +=
        imposed *
        (rule->is_sheared ? fused((real)(1.0 / 3) * share, density * imposed, gain) : gain);
  }
  // A slanting slot's pieces have no slopes, so the errors in their walls' pressures push the gas
  // across it. That would count as a flow through their faces.
  const double across[2] = {p->slot.along[1], -p->slot.along[0]};
  gradient momentum = {u->value[MOMENTUM_X], u->value[MOMENTUM_Y]};
  add_to_gradient(
      &momentum, -along_gradient(momentum, across) * 32 * rubbed * reciprocal(fused(32, rubbed, 1)),
      across);
  u->value[MOMENTUM_X] = momentum.x;
  u->value[MOMENTUM_Y] = momentum.y;
  if (rule->cooling == 0)
    return;
  const cell_values w = molar_values(ctx, u);
  const real cooled = ratio * rule->cooling;
  u->value[TOTAL_ENERGY] += cooled * reciprocal(1 + cooled) *
                            gas_of_values(ctx, u).energy_per_pressure *
                            fused(w.value[W_DENSITY], rule->temperature, -w.value[W_PRESSURE]);
}

#endif
