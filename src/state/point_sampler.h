// Quantities at points, bilinear between the four nearest cell centres. Within half a cell of a
// side that is not periodic, the edge cells' values hold. Gas behind a wall is left out, and a
// point among four solid cells has no value. The device keeps a slot of values for each step of a
// batch, so that none has to wait for the host.
#ifndef FLOWINIT_POINT_SAMPLER_H
#define FLOWINIT_POINT_SAMPLER_H

#include "quantities.h"

typedef struct {
  double x, y;
  span code;
} sample_point;

typedef struct {
  int count;
  double (*weights)[2]; // of each point's eastern and northern cells
  unsigned *solid;      // bit n: its corner n is left out
  cell_sample *cells;   // on the device: four for each point
  double *on_device, *on_host;
} point_sampler;

// Close it whatever the result.
bool open_sampler(point_sampler *, flow_state *, const problem *, const sample_point *, int count,
                  int slots, report *);
void close_sampler(point_sampler *, flow_state *);

void queue_samples(point_sampler *, flow_state *, const planes *, const evaluation *, int slot);

// Collective. Brings the first slots to the host.
bool fetch_samples(point_sampler *, flow_state *, int slots, report *);

// Collective. Samples the state as it stands, into slot 0 on the host.
bool sample_state(point_sampler *, flow_state *, report *);

void interpolate_samples(const point_sampler *, int slot, double *values);

#endif
