// The functions that a back end defines for one precision. Its files share these declarations,
// and its table.c or table.cu gathers them. The includer defines BACKEND as cpu or cuda.
#ifndef FLOWINIT_OPERATIONS_H
#define FLOWINIT_OPERATIONS_H

#include "backend.h"
#include "numerics/real.h"

#define JOIN_NAME(backend, name, precision) backend##_##name##_##precision
#define EXPAND_NAME(backend, name, precision) JOIN_NAME(backend, name, precision)
#define OPERATION(name) EXPAND_NAME(BACKEND, name, PRECISION)

tile OPERATION(stream)(device *, const band *, kernel_kind, void *a, void *b, tile);
tile OPERATION(init)(device *, const band *, const planes *, const shock_tube *, tile, bool plain);
void OPERATION(paint)(device *, const band *, const planes *, const scene *);
void OPERATION(derive)(device *, const band *, const planes *, variable_set known);
void OPERATION(survey)(device *, const band *, const planes *, span rows, row_survey *);
int OPERATION(filter_reach)(int passes);
tile_rule OPERATION(filter_tile_rule)(int passes);
tile OPERATION(filter)(device *, const band *, const void *from, void *to, stencil_kind, int passes,
                       tile, bool plain);
void OPERATION(fill_rim)(device *, const band *, const planes *, const scheme *, step_clock *);
tile_rule OPERATION(step_tile_rule)(void);
tile OPERATION(step)(device *, const band *, const planes *, const scheme *, step_clock *,
                     span rows, tile);

#define DEFINE_BACKEND(its_runtime, its_tile_rule)                                                 \
  const backend OPERATION(backend) = {                                                             \
      its_runtime,       sizeof(real),        its_tile_rule,                                       \
      OPERATION(stream), OPERATION(init),     OPERATION(paint),                                    \
      OPERATION(derive), OPERATION(survey),   OPERATION(filter_reach),                             \
      OPERATION(filter), OPERATION(fill_rim), OPERATION(step)}

#endif
