// One set of variables from the other.
#ifndef FLOWINIT_FIELDS_DERIVE_H
#define FLOWINIT_FIELDS_DERIVE_H

#include "grid/cells.h"
#include "grid/shapes.h"

// The scalars that `known` leaves out. The first gas is what the others leave, and fractions
// alone imply one temperature.
INLINE void derive_scalars(const gas_mixture *m, const planes *p, ptrdiff_t at,
                           variable_set known) {
  double fractions[MAX_GASES] = {1};
  for (int k = 0; k < scalar_count(m); k++) {
    real *per_mass = value_at(p, scalar_field(k) + 1, at);
    if (known == CONSERVED_VARIABLES)
      *per_mass = scalar_per_mass(m, p, k, at);
    else if (is_per_mass(m, k))
      *value_at(p, scalar_field(k), at) = *per_mass * *value_at(p, DENSITY, at);
    if (k > 0 && k < first_tracer_of(m))
      fractions[0] -= fractions[k] = *per_mass;
  }
  if (known == PRIMITIVE_VARIABLES && has_gases(m)) {
    *value_at(p, ENERGY_PER_PRESSURE, at) = (real)mixed_energy_per_pressure(m, fractions);
    *value_at(p, ENERGY_PER_PRESSURE + 1, at) = (real)fractions[0];
  }
}

// Computes the four Euler fields that `known` leaves out.
INLINE void derive_cell(gas g, const planes *p, ptrdiff_t at, variable_set known) {
  cell c;
  if (known == CONSERVED_VARIABLES) {
    c = cell_from_conserved(g, load_conserved(p, at));
    *value_at(p, VELOCITY_X, at) = c.value[VELOCITY_X];
    *value_at(p, VELOCITY_Y, at) = c.value[VELOCITY_Y];
    *value_at(p, PRESSURE, at) = c.value[PRESSURE];
  } else {
    c = cell_from_primitive(g, load_primitive(p, at));
    *value_at(p, MOMENTUM_X, at) = c.value[MOMENTUM_X];
    *value_at(p, MOMENTUM_Y, at) = c.value[MOMENTUM_Y];
    *value_at(p, TOTAL_ENERGY, at) = c.value[TOTAL_ENERGY];
  }
  *value_at(p, SOUND_SPEED, at) = c.value[SOUND_SPEED];
}

INLINE void derive_mixed_cell(const context *ctx, ptrdiff_t at, variable_set known) {
  const planes *p = &ctx->patch.planes;
  derive_scalars(mixture_at(ctx), p, at, known);
  derive_cell(gas_in_cell(ctx, p, at), p, at, known);
}

// A solid cell's values only have to be finite. They are those of its gas brought to rest, or
// else 1.
INLINE void settle_solid_cell(const gas_mixture *m, gas first, const planes *p, ptrdiff_t at) {
  mixed_conserved u = load_mixed(m, p, at);
  bool is_sound = signal_speed(gas_carrying(m, first, u.scalars), u.flow) < (real)INFINITY;
  EACH_SCALAR_OF(m) { is_sound &= magnitude(u.scalars[k]) < (real)INFINITY; }
  if (!is_sound) {
    const mixed_primitive unit = {{1, 0, 0, 1}, {has_gases(m) ? first.energy_per_pressure : 0}};
    u = to_mixed_conserved(m, first, &unit);
  }
  const real x = u.flow.momentum_x, y = u.flow.momentum_y, per_mass = reciprocal(u.flow.density);
  u.flow.energy = fused((real)-0.5, x * (x * per_mass) + y * (y * per_mass), u.flow.energy);
  u.flow.momentum_x = u.flow.momentum_y = 0;
  store_mixed(m, p, at, &u);
}

typedef struct {
  variable_set known;
} derive_fields_arguments;

INLINE void derive_plain_cells(gas g, planes p, ptrdiff_t first, int count, variable_set known) {
  INDEPENDENT for (int lane = 0; lane < count; lane++) derive_cell(g, &p, first + lane, known);
}

INLINE void derive_fields(const context *ctx, const derive_fields_arguments *a, int i, int j) {
  const gas_mixture *m = mixture_at(ctx);
  const planes *p = &ctx->patch.planes;
  const ptrdiff_t first = cell_offset(ctx, i, j);
  const int count = FORMULA_LANES > 1 ? least_int(FORMULA_LANES, ctx->patch.grid.nx - i) : 1;
  if (a->known == SOLID_CELLS || scalar_count(m) > 0) {
    const variable_set known = a->known == SOLID_CELLS ? CONSERVED_VARIABLES : a->known;
    for (ptrdiff_t at = first; at < first + count; at++) {
      if (a->known == SOLID_CELLS && !is_solid(ctx, at))
        continue;
      if (a->known == SOLID_CELLS)
        settle_solid_cell(m, first_gas(ctx), p, at);
      derive_mixed_cell(ctx, at, known);
    }
  } else if (a->known == CONSERVED_VARIABLES) {
    derive_plain_cells(first_gas(ctx), *p, first, count, CONSERVED_VARIABLES);
  } else {
    derive_plain_cells(first_gas(ctx), *p, first, count, PRIMITIVE_VARIABLES);
  }
}

#endif
