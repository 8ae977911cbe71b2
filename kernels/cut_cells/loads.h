// What the gas does to the bodies, in the state as it stands.
#ifndef FLOWINIT_CUT_CELLS_LOADS_H
#define FLOWINIT_CUT_CELLS_LOADS_H

#include "cut_cells/walls.h"
#include "fields/quantity.h"

typedef struct {
  evaluation when;
} measure_walls_arguments;

// Of a piece. The shear stress is along the normal turned anticlockwise.
INLINE void measure_walls(const context *ctx, const measure_walls_arguments *a, int n) {
  const cut_cell_list *list = &ctx->patch.bodies;
  const cut_piece *p = &list->pieces[n];
  if (p->walls.count == 0)
    return;
  const piece_survey near = look_round(ctx, p);
  reconstruct_piece(ctx, p, &near, time_of(&a->when), 0, work_of(ctx, n));
  for (int k = p->walls.first; k < p->walls.first + p->walls.count; k++) {
    const cut_face *wall = &list->faces[k];
    const wall_flux flux = flux_into_wall(ctx, wall, wall->condition, true);
    const double scale = wall->area * (p->volume / p->size) * ctx->patch.per_spacing,
                 *normal = wall->normal;
    const double x = scale * (flux.pressure * normal[0] + flux.friction[0]),
                 y = scale * (flux.pressure * normal[1] + flux.friction[1]);
    const wall_load found = {{x, y, wall->middle[0] * y - wall->middle[1] * x},
                             flux.pressure,
                             flux.friction[1] * normal[0] - flux.friction[0] * normal[1],
                             flux.heat,
                             flux.friction[0] * normal[0] + flux.friction[1] * normal[1]};
    list->loads[k - list->first_wall] = found;
  }
}

typedef struct {
  double *forces; // for each body, each of its LOAD_PARTS in every row
} sum_forces_arguments;

enum { WALLS_AT_ONCE = 16 }; // a GPU's thread waits for memory once for so many

INLINE void sum_forces(const context *ctx, const sum_forces_arguments *a, int n) {
  const cut_cell_list *list = &ctx->patch.bodies;
  const int rows = ctx->patch.rows, j = n % rows + ctx->patch.hidden[BOTTOM],
            part = n / rows % LOAD_PARTS, body = n / rows / LOAD_PARTS;
  double sum = 0;
  for (int some = list->wall_starts[j], end = list->wall_starts[j + 1]; some < end;
       some += WALLS_AT_ONCE)
    UNROLL for (int k = some; k < some + WALLS_AT_ONCE; k++) {
      const int wall = least_int(k, end - 1);
      const double force = list->loads[wall - list->first_wall].force[part];
      sum += (int)(k < end) & (int)(list->faces[wall].beyond == body) ? force : 0;
    }
  a->forces[n] = TERMS(ctx).is_axisymmetric && part > 0 ? 0 : sum;
}

#endif
