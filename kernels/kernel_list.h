// Every kernel. To add one, write a header with `NAME_arguments` and a function `NAME` of one of
// the first three shapes, and list it here. CMake reads this file too.
//
//     OVER_CELLS   NAME(context, arguments, i, j) for the cells of a block
//     OVER_ITEMS   NAME(context, arguments, n) for the items of a list
//     OVER_ROWS    a reduction of each row of a block, as grid/shapes.h describes
//     TUNED        each processor has code of its own, in cpu/FILE*.c and as cuda/recipes.c says
//
// Nothing is done unless the gate, a function of the context, is true. Any gate but `always` also
// has a GPU compile the kernel for the model's TERMS. The lanes are FORMULA_LANES of grid/shapes.h:
// above 1, the function itself must take that many cells. The part is where a step's timer counts
// the kernel.
//
// clang-format off
//     name                  file                          shape       gate              lanes: CPU, GPU  part
KERNEL(march,                "march",                      TUNED,      takes_step,       1,  1, PART_MARCH)
KERNEL(fill_ghost_cells,     "boundary/ghost_cells.h",     OVER_ITEMS, takes_step,       1,  1, PART_SIDES)
KERNEL(resolve_pulses,       "scheme/pulses.h",            OVER_ITEMS, takes_step,       1,  1, PART_SOURCES)
KERNEL(store_time_factors,   "scheme/factors.h",           OVER_ITEMS, takes_step,       1,  1, PART_SOURCES)
KERNEL(store_moving_factor,  "scheme/moving_factors.h",    OVER_CELLS, takes_step,       1,  1, PART_SOURCES)
KERNEL(mark_faults,          "scheme/flux_correction.h",   OVER_CELLS, needs_inspection, 1,  1, PART_CORRECTIONS)
KERNEL(fit_pieces,           "cut_cells/step.h",           OVER_ITEMS, takes_step,       1,  1, PART_CUT_CELLS)
KERNEL(cross_faces,          "cut_cells/step.h",           OVER_ITEMS, takes_step,       1,  1, PART_CUT_CELLS)
KERNEL(mix_pools,            "cut_cells/step.h",           OVER_ITEMS, takes_step,       1,  1, PART_CUT_CELLS)
KERNEL(update_pieces,        "cut_cells/step.h",           OVER_ITEMS, takes_step,       1,  1, PART_CUT_CELLS)
KERNEL(pack_rates,           "multigrid/cycle.h",          OVER_CELLS, always,           1,  1, PART_CORRECTIONS)
KERNEL(restrict_rates,       "multigrid/cycle.h",          OVER_CELLS, always,           1,  1, PART_CORRECTIONS)
KERNEL(add_forcing,          "multigrid/cycle.h",          OVER_CELLS, takes_step,       1,  1, PART_CORRECTIONS)
KERNEL(prolong_correction,   "multigrid/cycle.h",          OVER_CELLS, always,           1,  1, PART_CORRECTIONS)
KERNEL(pack_flow,            "multigrid/start.h",          OVER_CELLS, always,           1,  1, PART_CORRECTIONS)
KERNEL(prolong_flow,         "multigrid/start.h",          OVER_CELLS, always,           1,  1, PART_CORRECTIONS)
KERNEL(measure_walls,        "cut_cells/loads.h",          OVER_ITEMS, always,           1,  1, PART_WATCHERS)
KERNEL(sum_forces,           "cut_cells/loads.h",          OVER_ITEMS, always,           1,  1, PART_WATCHERS)
KERNEL(measure_side,         "boundary/side_loads.h",      OVER_ITEMS, always,           1,  1, PART_WATCHERS)
KERNEL(sample_cells,         "fields/sampling.h",          OVER_ITEMS, always,           1,  1, PART_WATCHERS)
KERNEL(average_bins,         "fields/sampling.h",          OVER_CELLS, always,           1,  1, PART_WATCHERS)
KERNEL(coarsen_quantity,     "fields/coarsening.h",        OVER_CELLS, always,           1,  1, PART_WATCHERS)
KERNEL(update_maps,          "fields/maps.h",              OVER_CELLS, always,           32, 4, PART_WATCHERS)
KERNEL(reduce_quantities,    "fields/reductions.h",        OVER_ROWS,  always,           32, 4, PART_WATCHERS)
KERNEL(sum_errors,           "fields/reductions.h",        OVER_ROWS,  always,           32, 4, PART_WATCHERS)
KERNEL(sum_totals,           "fields/totals.h",            OVER_ROWS,  always,           1,  1, PART_WATCHERS)
KERNEL(derive_fields,        "fields/derive.h",            OVER_CELLS, always,           64, 1, PART_WATCHERS)
KERNEL(settle_split_cells,   "fields/split_cells.h",       OVER_ITEMS, always,           1,  1, PART_WATCHERS)
KERNEL(find_variation,       "fields/variation.h",         OVER_CELLS, always,           1,  1, PART_SETUP)
KERNEL(store_side_states,    "boundary/stored_states.h",   OVER_ITEMS, always,           1,  1, PART_SETUP)
KERNEL(store_gravity,        "scheme/gravity.h",           OVER_CELLS, always,           1,  1, PART_SETUP)
KERNEL(store_place_factor,   "scheme/factors.h",           OVER_CELLS, always,           32, 4, PART_SETUP)
KERNEL(store_cell_means,     "scheme/factors.h",           OVER_ITEMS, always,           1,  1, PART_SETUP)
KERNEL(copy_factor_columns,  "scheme/factors.h",           OVER_CELLS, always,           1,  1, PART_SETUP)
KERNEL(inspect_terms,        "scheme/sources.h",           OVER_CELLS, always,           1,  1, PART_SETUP)
KERNEL(fill_regions,         "fields/initial_condition.h", OVER_CELLS, always,           16, 4, PART_SETUP)
KERNEL(fill_plain_points,    "fields/initial_condition.h", OVER_CELLS, always,           16, 4, PART_SETUP)
KERNEL(fill_plain_means,     "fields/initial_condition.h", OVER_CELLS, always,           16, 4, PART_SETUP)
KERNEL(fill_cut_cells,       "fields/initial_condition.h", OVER_ITEMS, always,           1,  1, PART_SETUP)
KERNEL(store_crossed_cells,  "fields/initial_condition.h", OVER_ITEMS, always,           1,  1, PART_SETUP)
KERNEL(fill_shock_tube,      "shock_tube",                 TUNED,      always,           1,  1, PART_SETUP)
KERNEL(filter,               "filter",                     TUNED,      always,           1,  1, PART_SETUP)
KERNEL(filter_by_volume,     "filter/by_volume.h",         OVER_CELLS, always,           1,  1, PART_SETUP)
KERNEL(stream,               "stream",                     TUNED,      always,           1,  1, PART_SETUP)
KERNEL(multiply_add,         "multiply_add",               TUNED,      always,           1,  1, PART_SETUP)
// clang-format on
