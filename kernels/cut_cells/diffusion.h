// What a piece's viscous fluxes need: its gradients, its transport, and the rule of a slot.
#ifndef FLOWINIT_CUT_CELLS_DIFFUSION_H
#define FLOWINIT_CUT_CELLS_DIFFUSION_H

#include "cut_cells/fitting.h"

INLINE void prepare_diffusion(const context *ctx, const cut_piece *p, const cell_values *u,
                              const fits *found, piece_work *work) {
  UNROLL for (int n = 0; n < DIFFUSING; n++) {
    work->gradients[n] = found->diffusing[n];
    add_to_gradient(&work->gradients[n], -work->diffusing[n], p->wall_weight[fit_for(n)]);
  }
  add_to_gradient(&work->gradients[TEMPERATURE_DIFFUSING], 1, p->wall_sum);
  const mixed_conserved whole = mixed_values(ctx, u);
  const viscous_state viscous = viscous_state_of(ctx, &whole, p->at);
  work->transport = transport_of(ctx, &viscous);
}

// Between walls that are less than a cell apart, the gas has Poiseuille's profile. Their friction
// slows it at the rate k = 3 nu / h^2, where h is half the width. That may be far too fast for a
// step, so the piece takes only 1 / (1 + k dt) of all its momentum's gains, which is the implicit
// rule. It does the same with the heat from walls of a given temperature.
INLINE void prepare_slot(const context *ctx, const cut_piece *p, const cell_values *u,
                         const cell_values *own, real step, piece_work *work) {
  work->in_slot.slowness = work->in_slot.energy_per_mass = 0;
  work->in_slot.of_momentum = work->in_slot.of_energy = work->in_slot.of_mixing = 1;
  if (!TERMS(ctx).viscosity || p->slot.per_width[OF_TEMPERATURE] == 0)
    return;
  const gas g = gas_of_values(ctx, u);
  const real specific_volume = reciprocal(u->value[DENSITY]),
             per_unit = (real)ctx->patch.per_spacing, sticky = (real)p->slot.per_width[OF_VELOCITY];
  const real drag = 3 * work->transport.viscosity * per_unit * specific_volume * sticky * sticky,
             cooling = work->transport.conductivity * per_unit * g.gamma_less_one *
                       reciprocal(own->value[W_DENSITY]) *
                       (real)(p->slot.per_width[OF_TEMPERATURE] * p->slot.isothermal);
  work->in_slot.slowness =
      drag *
      reciprocal(square_root(sound_speed_squared(g, own->value[W_PRESSURE], specific_volume)));
  work->in_slot.of_momentum = reciprocal(fused(drag, step * per_unit, 1));
  work->in_slot.of_energy = reciprocal(fused(cooling, step * per_unit, 1));
  work->in_slot.energy_per_mass = u->value[TOTAL_ENERGY] * specific_volume;
  const real seeping =
      reciprocal(fused(8 * drag, step * per_unit, 1)); // mixing would outrun the flow
  work->in_slot.of_mixing = seeping * seeping;
}

#endif
