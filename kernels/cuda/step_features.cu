// MUSCL-Hancock with features. With the default flux and limiter, the usual ones each have a kernel
// of their own; any other run, and every repair, takes a general one.
#include "step_variants.cuh"

namespace {

enum feature { TRACER, TWO_GASES, BODIES, AXIS, GRAVITY, VISCOSITY };

template <feature ONLY, int THREADS, int UNROLLED = 1>
struct featuring : variant<SCHEME_MUSCL, THREADS, UNROLLED> {

  static constexpr int gases = ONLY == TWO_GASES ? 2 : 0, carried = ONLY == TRACER ? 1 : gases,
                       most_carried = carried;
  static constexpr bool has_bodies = ONLY == BODIES, is_axisymmetric = ONLY == AXIS;
  static constexpr presence gravity = ONLY == GRAVITY ? UNIFORM : ABSENT,
                            viscosity = ONLY == VISCOSITY ? UNIFORM : ABSENT;
  using variant<SCHEME_MUSCL, THREADS, UNROLLED>::variant;
};

} // namespace

tile OPERATION(step_with_features)(device *d, const subdomain *sub, const planes *p,
                                   const scheme *s, step_clock *clock, span rows, tile shape) {
  return launch_first_that_fits<featuring<TRACER, 384>, featuring<TWO_GASES, 256>,
                                featuring<BODIES, 384>, featuring<AXIS, 384>,
                                featuring<GRAVITY, 384>, featuring<VISCOSITY, 256>,
                                one_gas<SCHEME_MUSCL>, carrying<SCHEME_MUSCL, 0, 1>,
                                carrying<SCHEME_MUSCL, 2, 0>, general<SCHEME_MUSCL, MAX_CARRIED>>(
      d, job_for(sub, p, s, clock, rows, shape));
}
