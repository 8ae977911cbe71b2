// A quantity in single cells, and over a picture's bins: one thread each.
#include "physics/sampling.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 128;

__global__ void sample_kernel(const __grid_constant__ subdomain sub, gas g,
                              const __grid_constant__ planes p, evaluation e,
                              const cell_sample *samples, int count, double *values) {
  const flow_view flow = {&sub, &p, g};
  const int n = blockIdx.x * THREADS + threadIdx.x;
  const cell_sample sample = samples[least_int(n, count - 1)]; // no kernel writes these
  await_earlier_kernel();
  if (n < count)
    values[n] = sampled_value(&flow, &e, sample);
}

__global__ void average_kernel(const __grid_constant__ subdomain sub, gas g,
                               const __grid_constant__ planes p, evaluation e, span code,
                               binning bins, double *means) {
  const flow_view flow = {&sub, &p, g};
  for_my_rows(bins.columns, bins.rows, 1, 1, [&](int column, int row) {
    means[(size_t)row * bins.columns + column] = mean_over_bin(&flow, &e, code, &bins, column, row);
  });
}

} // namespace

void OPERATION(sample)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                       const cell_sample *samples, int count, double *values) {
  launch<OVERLAPPED>(d, "starting the sampling kernel", sample_kernel, divide_up(count, THREADS),
                     THREADS, *sub, gas_of(sub), *p, *e, samples, count, values);
}

void OPERATION(average)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                        span code, binning bins, double *means) {
  launch(d, "starting the averaging kernel", average_kernel,
         blocks_for(bins.columns, bins.rows, {THREADS, 1}), THREADS, *sub, gas_of(sub), *p, *e,
         code, bins, means);
}
