// A quantity in single cells, and over a picture's bins.
#include "physics/sampling.h"
#include "tiles.h"

typedef struct {
  flow_view flow;
  const evaluation *evaluation;
  const cell_sample *samples;
  span code;
  binning bins;
  double *values;
} sampling_job;

VECTORIZED static double OPERATION(sample_patch)(const void *context, patch part) {
  const sampling_job *job = context;
  for (int n = part.i; n < part.i + part.width; n++)
    job->values[n] = sampled_value(&job->flow, job->evaluation, job->samples[n]);
  return 0;
}

void OPERATION(sample)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                       const cell_sample *samples, int count, double *values) {
  const sampling_job job = {{sub, p, gas_of(sub)}, e, samples, .values = values};
  for_each_tile(d, count, (span){0, 1}, (tile){1024, 1}, OPERATION(sample_patch), &job);
}

VECTORIZED static double OPERATION(average_patch)(const void *context, patch part) {
  const sampling_job *job = context;
  double *row = job->values + (size_t)part.j * (size_t)job->bins.columns;
  for (int n = part.i; n < part.i + part.width; n++)
    row[n] = mean_over_bin(&job->flow, job->evaluation, job->code, &job->bins, n, part.j);
  return 0;
}

void OPERATION(average)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                        span code, binning bins, double *means) {
  const sampling_job job = {{sub, p, gas_of(sub)}, e, NULL, code, bins, means};
  for_each_tile(d, bins.columns, (span){0, bins.rows}, (tile){256, 1}, OPERATION(average_patch),
                &job);
}
