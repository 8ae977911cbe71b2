// The flux through a single face, with what the gas carries.
#ifndef FLOWINIT_SCHEME_MIXED_FLUX_H
#define FLOWINIT_SCHEME_MIXED_FLUX_H

#include "gas/mixture.h"
#include "scheme/riemann_solver.h"

typedef struct {
  conserved flow;
  real scalars[MAX_SCALARS], volume;
} mixed_flux;

// What the patch's `shared_faces` hold: boundary/shared_faces.h writes them, and the march reads.
typedef struct {
  mixed_flux flux; // toward greater x or y, per unit of dt/dx or dt/dy
  bool has_flux;   // or else the face has the flux of its ghost cells
} shared_face;

// `found` is the flux between these two states, in the frame in which `axis` is x.
INLINE mixed_flux with_scalars(const gas_mixture *m, int axis, face_flux found,
                               const mixed_primitive *behind, const mixed_primitive *ahead) {
  mixed_flux flux = {rotated_flux(axis, found.flow), {0}, found.from_left + found.from_right};
  EACH_SCALAR_OF(m) {
    flux.scalars[k] =
        found.from_left * (behind->scalars[k] * (is_per_mass(m, k) ? behind->flow.density : 1)) +
        found.from_right * (ahead->scalars[k] * (is_per_mass(m, k) ? ahead->flow.density : 1));
  }
  return flux;
}

#endif
