// Some faces of a side take the flux that boundary/shared_faces.h has found for them.
#ifndef FLOWINIT_MARCH_SIDES_H
#define FLOWINIT_MARCH_SIDES_H

#include "march/fluxes.h"
#include "scheme/mixed_flux.h"

// `fluxes` are those of a row's east faces, or of its south faces.
VECTOR_ROUTINE void take_shared_fluxes(march_view m, march_features f, side which,
                                       flux_lanes *fluxes) {
  const patch *local = &m->ctx->patch;
  const shared_face *faces = (const shared_face *)local->shared_faces[which];
  const bool along_y = which >= BOTTOM;
  if (!faces || (along_y ? m->j != (which == TOP ? local->rows : 0) : !faces[m->j].has_flux))
    return;
  const real scale = along_y ? m->dt_over_dy : m->dt_over_dx;
  EACH_RARE_CELL(m->cells, 1, 0) {
    const int i = m->i + n - FIRST_LANE;
    if (along_y ? i < 0 || i >= local->grid.nx || !faces[i].has_flux
                : i != (which == RIGHT ? local->grid.nx - 1 : -1))
      continue;
    const mixed_flux *given = &faces[along_y ? i : m->j].flux;
    const conserved none = {0, 0, 0, 0};
    put_conserved(&fluxes->flow, n, plus_share(none, scale, given->flow));
    EACH_SCALAR(f, 0, f.scalars) { fluxes->scalars[k][n] = scale * given->scalars[k]; }
    if (f.gases)
      fluxes->volume[n] = scale * given->volume;
  }
}

INLINE void find_fluxes_and_sides(const march *m, march_features f, const face_row *row,
                                  const slow_rows *slow, flux_lanes *fluxes) {
  find_fluxes(m, f, row, slow, fluxes);
  if (f.has_side_fluxes) {
    take_shared_fluxes(m, f, row->along_y ? BOTTOM : LEFT, fluxes);
    take_shared_fluxes(m, f, row->along_y ? TOP : RIGHT, fluxes);
  }
}

#endif
