// A body's loads over the stream's dynamic pressure q and a reference area A:
//
//     drag = F . e / (q A),    lift = e x F / (q A),    moment = -(r - centre) x F / (q A length),
//
// where e is the stream's direction, and F counts the pressure less the stream's.
#include <math.h>

#include "wall_loads.h"

const char *const coefficient_names[COEFFICIENTS] = {"lift", "drag", "moment"};

void find_coefficients(const problem *p, const body_geometry *geometry, int body,
                       const double loads[LOAD_PARTS], double found[COEFFICIENTS]) {
  const stream_settings *s = &p->stream;
  const bool is_ring = p->grid.geometry == AXISYMMETRIC;
  const double unit =
      dynamic_pressure(s) * (is_ring ? M_PI / 4 * s->length * s->length : s->length);
  double own[LOAD_PARTS];
  for (int n = 0; n < LOAD_PARTS; n++)
    own[n] = is_ring && n > 0
                 ? 0
                 : (loads[n] - s->state[W_PRESSURE] * geometry->bodies[body].unit_loads[n]) / unit;
  found[LIFT] = s->direction[0] * own[1] - s->direction[1] * own[0] + 0.0;
  found[DRAG] = s->direction[0] * own[0] + s->direction[1] * own[1];
  found[MOMENT] =
      is_ring ? 0 : (s->centre[0] * own[1] - s->centre[1] * own[0] - own[2]) / s->length;
}
