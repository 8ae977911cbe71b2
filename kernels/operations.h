// The functions that a back end defines for one precision. Its files share these declarations,
// and its table.c or table.cu gathers them. The includer defines BACKEND as cpu or cuda.
#ifndef FLOWINIT_OPERATIONS_H
#define FLOWINIT_OPERATIONS_H

#include "backend.h"
#include "physics/real.h"

#define JOIN_NAME(backend, name, precision) backend##_##name##_##precision
#define EXPAND_NAME(backend, name, precision) JOIN_NAME(backend, name, precision)
#define OPERATION(name) EXPAND_NAME(BACKEND, name, PRECISION)

tile OPERATION(stream)(device *, const subdomain *, kernel_kind, void *a, void *b, tile);
double OPERATION(multiply_add)(device *, void *result);
tile OPERATION(init_shock_tube)(device *, const subdomain *, const planes *, const shock_tube *,
                                tile, bool plain);
void OPERATION(initialize)(device *, const subdomain *, const planes *, const initial_condition *,
                           block);
void OPERATION(derive)(device *, const subdomain *, const planes *, variable_set known);
void OPERATION(reduce)(device *, const subdomain *, const planes *, span rows, row_reduction *);
void OPERATION(sample)(device *, const subdomain *, const planes *, const evaluation *,
                       const cell_sample *, int count, double *values);
void OPERATION(average)(device *, const subdomain *, const planes *, const evaluation *, span code,
                        binning, double *means);
void OPERATION(fold)(device *, const subdomain *, const planes *, const evaluation *,
                     const quantity_fold *, int count, double *results);
void OPERATION(compare)(device *, const subdomain *, const planes *, const evaluation *,
                        const exact_field *, norms *results);
int OPERATION(filter_depth)(const filter_stencil *, int passes);
tile_rule OPERATION(filter_tile_rule)(int passes);
tile OPERATION(filter)(device *, const subdomain *, const void *from, void *to,
                       const filter_stencil *, int passes, tile, bool plain);
// What those two hand a stencil that has no name on to.
int OPERATION(weighted_depth)(const filter_stencil *, int passes);
tile OPERATION(weighted_filter)(device *, const subdomain *, const void *from, void *to,
                                const filter_stencil *, int passes, tile, bool plain);
void OPERATION(fill_ghost_cells)(device *, const subdomain *, const planes *, const scheme *,
                                 step_clock *, ghost_pass);
tile_rule OPERATION(step_tile_rule)(int stages);
tile OPERATION(step)(device *, const subdomain *, const planes *, const scheme *, step_clock *,
                     span rows, tile);

void OPERATION(inspect)(device *, const subdomain *, const planes *, step_clock *, cell_mark *,
                        int round);
void OPERATION(step_band)(device *, const subdomain *, const planes *, const scheme *, step_clock *,
                          band_stage);
void OPERATION(find_sources)(device *, const subdomain *, const planes *, const scheme *,
                             step_clock *);
void OPERATION(complete_step)(device *, const subdomain *, const planes *, const scheme *,
                              step_clock *);
void OPERATION(initialize_cut_cells)(device *, const subdomain *, const planes *,
                                     const initial_condition *);
void OPERATION(store_gravity)(device *, const subdomain *, const program *, const span code[2],
                              bool is_periodic);
void OPERATION(filter_by_volume)(device *, const subdomain *, const void *from, void *to,
                                 const filter_stencil *);
void OPERATION(measure_walls)(device *, const subdomain *, const planes *, const scheme *,
                              int count, double *forces);

#define DEFINE_BACKEND(its_runtime, its_tile_rule)                                                 \
  const backend OPERATION(backend) = {its_runtime,                                                 \
                                      sizeof(real),                                                \
                                      its_tile_rule,                                               \
                                      OPERATION(stream),                                           \
                                      OPERATION(multiply_add),                                     \
                                      OPERATION(init_shock_tube),                                  \
                                      OPERATION(initialize),                                       \
                                      OPERATION(derive),                                           \
                                      OPERATION(reduce),                                           \
                                      OPERATION(sample),                                           \
                                      OPERATION(average),                                          \
                                      OPERATION(fold),                                             \
                                      OPERATION(compare),                                          \
                                      OPERATION(filter_depth),                                     \
                                      OPERATION(filter),                                           \
                                      OPERATION(fill_ghost_cells),                                 \
                                      OPERATION(step),                                             \
                                      OPERATION(step_band),                                        \
                                      OPERATION(find_sources),                                     \
                                      OPERATION(complete_step),                                    \
                                      OPERATION(inspect),                                          \
                                      OPERATION(initialize_cut_cells),                             \
                                      OPERATION(store_gravity),                                    \
                                      OPERATION(filter_by_volume),                                 \
                                      OPERATION(measure_walls)}

#endif
