// A pass of the filter among bodies, or about an axis.
#include "physics/filter_by_volume.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  const filter_stencil *weights;
  const real *from;
  real *to;
} volume_job;

static double filter_patch(const void *context, patch row) {
  const volume_job *job = context;
  for (int i = row.i; i < row.i + row.width; i++)
    job->to[cell_offset(job->subdomain, i, row.j)] =
        smoothed_by_volume(job->subdomain, job->weights, job->from, i, row.j);
  return 0;
}

void OPERATION(filter_by_volume)(device *d, const subdomain *sub, const void *from, void *to,
                                 const filter_stencil *weights) {
  const volume_job job = {sub, weights, from, to};
  for_each_tile(d, sub->grid.nx, all_rows(sub), (tile){1024, 1}, filter_patch, &job);
}
