// Sums, extremes and error norms: one warp for each row and fold.
#define FORMULA_LANES 4
#include "physics/folds.h"
#include "tiles.cuh"

namespace {

static_assert(REDUCTION_LANES == WARP, "a lane folds one part of the row");
constexpr int STRETCH = WARP * FORMULA_LANES;

// A total needs no interpreter, and without one many loads are in flight together.
DEVICE double fold_plane(const real *row, int nx, fold_kind kind) {
  double part = empty_fold(kind);
#pragma unroll 16
  for (int i = threadIdx.x; i < nx; i += WARP)
    part = folded(kind, part, row[i]);
  return part;
}

DEVICE double fold_formula(const flow_view *flow, const evaluation *e, quantity_fold fold,
                           double time, int j) {
  const int nx = flow->subdomain->grid.nx;
  double part = empty_fold(fold.kind), values[FORMULA_LANES];
  for (int i = threadIdx.x; i < nx; i += STRETCH) {
    evaluate_quantity(flow, &e->formulas, fold.code, time, i, WARP, j, values);
    EACH_LANE part =
        folded_cell(flow->subdomain, fold.kind, part, values[lane], i + lane * WARP, j);
  }
  return part;
}

// A row's folds are neighbouring blocks, so that memory is read once and the cache serves the rest.
__global__ void __launch_bounds__(WARP)
    fold_kernel(const __grid_constant__ subdomain sub, gas g, const __grid_constant__ planes p,
                evaluation e, const quantity_fold *folds, double *results) {
  const flow_view flow = {&sub, &p, g};
  const int j = tile_row();
  const quantity_fold fold = folds[blockIdx.x];
  const instruction first = e.formulas.code[fold.code.first];
  await_earlier_kernel();
  const double time = time_of(&e);
  if (j >= sub.rows || time == NOT_REACHED)
    return;
  const bool is_plane = !sub.bodies.map && fold.code.count == 1 && first.operand == OPERAND_FIELD &&
                        first.constant < STATE_SIZE;
  double part = is_plane ? fold_plane(row_of(p.field[(int)first.constant], sub.pitch, j),
                                      sub.grid.nx, fold.kind)
                         : fold_formula(&flow, &e, fold, time, j);
  for (int half = WARP / 2; half > 0; half /= 2)
    part = folded(fold.kind, part, __shfl_xor_sync(WHOLE_WARP, part, half));
  if (threadIdx.x == 0)
    results[(size_t)blockIdx.x * sub.rows + j] = part;
}

__global__ void __launch_bounds__(WARP)
    compare_kernel(const __grid_constant__ subdomain sub, gas g, const __grid_constant__ planes p,
                   evaluation e, exact_field exact, norms *results) {
  const flow_view flow = {&sub, &p, g};
  const int j = blockIdx.x, nx = sub.grid.nx;
  norms part = {};
  double errors[FORMULA_LANES];
  for (int i = threadIdx.x; i < nx; i += STRETCH) {
    errors_in_cells(&flow, &e, &exact, i, WARP, j, errors);
    EACH_LANE part = merged_norms(part, norms_of(&sub, errors[lane], i + lane * WARP, j));
  }
  for (int half = WARP / 2; half > 0; half /= 2)
    part = merged_norms(part, {__shfl_xor_sync(WHOLE_WARP, part.l1, half),
                               __shfl_xor_sync(WHOLE_WARP, part.l2, half),
                               __shfl_xor_sync(WHOLE_WARP, part.linf, half),
                               __shfl_xor_sync(WHOLE_WARP, part.cells, half)});
  if (threadIdx.x == 0)
    results[j] = part;
}

} // namespace

void OPERATION(fold)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                     const quantity_fold *folds, int count, double *results) {
  launch<OVERLAPPED>(d, "starting the folding kernel", fold_kernel,
                     blocks_for(count, sub->rows, {1, 1}), WARP, *sub, gas_of(sub), *p, *e, folds,
                     results);
}

void OPERATION(compare)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                        const exact_field *exact, norms *results) {
  launch(d, "starting the kernel for error norms", compare_kernel, sub->rows, WARP, *sub,
         gas_of(sub), *p, *e, *exact, results);
}
