// Totals, fastest signal and first bad cell: one warp per row.
#include "numerics/survey.h"
#include "tiles.cuh"

namespace {

static_assert(SURVEY_LANES == WARP, "a lane surveys one part of the row");

__global__ void survey_kernel(band b, gas g, planes p, int first_row, row_survey *surveys) {
  const int nx = b.grid.nx;
  const ptrdiff_t start = cell_offset(&b, 0, first_row + blockIdx.x);
  row_survey part = empty_survey(nx);
#pragma unroll 4
  for (int i = threadIdx.x; i < nx; i += WARP)
    part = merge_surveys(part, survey_cell(g, load_conserved(&p, start + i), i, nx));
  for (int half = WARP / 2; half > 0; half /= 2) {
    row_survey other;
    UNROLL for (int v = 0; v < STATE_SIZE; v++) other.total[v] =
        __shfl_xor_sync(WHOLE_WARP, part.total[v], half);
    other.speed = __shfl_xor_sync(WHOLE_WARP, part.speed, half);
    other.first_bad = __shfl_xor_sync(WHOLE_WARP, (int)part.first_bad, half);
    part = merge_surveys(part, other);
  }
  if (threadIdx.x == 0)
    surveys[blockIdx.x] = part;
}

} // namespace

void OPERATION(survey)(device *d, const band *b, const planes *p, span rows, row_survey *surveys) {
  launch(d, "starting the survey kernel", survey_kernel, rows.count, WARP, *b, gas_of(b), *p,
         rows.first, surveys);
}
