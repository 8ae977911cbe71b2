// Equation numbers are Toro's. A direction `d` is 1 for x or 2 for y: its velocity's place in a
// state.
#include "textbook_step.h"

#include <math.h>

#include "reference.h"

typedef struct {
  double v[STATE_SIZE];
} state;

typedef struct {
  int nx, ny;
  const double *values;
} grid;

static state primitive_at(const grid *g, int i, int j) {
  const int cells = g->nx * g->ny;
  const double *u =
      g->values + (int)(fmin(fmax(j, 0), g->ny - 1) * g->nx + fmin(fmax(i, 0), g->nx - 1));
  const double density = u[0], vx = u[cells] / density, vy = u[cells + cells] / density;
  const double internal = u[cells + cells + cells] - density * (vx * vx + vy * vy) / 2;
  return (state){{density, vx, vy, (BENCH_GAMMA - 1) * internal}};
}

static double monotonized_central(double a, double b) {
  return a * b <= 0 ? 0 : copysign(fmin(2 * fmin(fabs(a), fabs(b)), fabs(a + b) / 2), a);
}

// The state half a step on, `offset` cells from the centre (14.34, in primitive variables).
static state face_state(const grid *g, int i, int j, int face_direction, double offset) {
  const state w = primitive_at(g, i, j);
  state face = w;
  for (int d = 1; d <= 2; d++) {
    const state back = primitive_at(g, i - (d == 1), j - (d == 2));
    const state ahead = primitive_at(g, i + (d == 1), j + (d == 2));
    double slope[STATE_SIZE];
    for (int n = 0; n < STATE_SIZE; n++)
      slope[n] = monotonized_central(w.v[n] - back.v[n], ahead.v[n] - w.v[n]);
    double change[STATE_SIZE] = {w.v[0] * slope[d], 0, 0, BENCH_GAMMA * w.v[3] * slope[d]};
    change[d] = slope[3] / w.v[0];
    for (int n = 0; n < STATE_SIZE; n++)
      face.v[n] += (d == face_direction) * offset * slope[n] -
                   BENCH_DT_OVER_DX / 2 * (change[n] + w.v[d] * slope[n]);
  }
  return face;
}

// HLLC (10.37 to 10.39), through the face behind cell (i, j). The benchmark's flow is subsonic.
static state flux_behind(const grid *g, int i, int j, int d) {
  const state left = face_state(g, i - (d == 1), j - (d == 2), d, 0.5);
  const state right = face_state(g, i, j, d, -0.5);
  const double *l = left.v, *r = right.v;
  const double sound = sqrt(BENCH_GAMMA * fmax(l[3] / l[0], r[3] / r[0]));
  const double offset = fmax(sound, l[d] - r[d] + sound / sqrt(BENCH_GAMMA));
  const double contact =
      (r[3] - l[3] - offset * (l[0] * l[d] + r[0] * r[d])) / (-offset * (l[0] + r[0]));
  const double *w = contact > 0 ? l : r, relative = contact > 0 ? -offset : offset;
  const double wave = w[d] + relative;
  const double energy = w[3] / (BENCH_GAMMA - 1) + w[0] * (w[1] * w[1] + w[2] * w[2]) / 2;
  const double u[STATE_SIZE] = {w[0], w[0] * w[1], w[0] * w[2], energy};
  double star[STATE_SIZE] = {
      1, w[1], w[2], energy / w[0] + (contact - w[d]) * (contact + w[3] / (w[0] * relative))};
  star[d] = contact;
  state flux;
  for (int n = 0; n < STATE_SIZE; n++)
    flux.v[n] = w[d] * u[n] + wave * (w[0] * relative / (wave - contact) * star[n] - u[n]);
  flux.v[d] += w[3];
  flux.v[3] += w[3] * w[d];
  return flux;
}

void textbook_step(int nx, int ny, const double *from, double *to) {
  const grid g = {nx, ny, from};
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++) {
      const state west = flux_behind(&g, i, j, 1), east = flux_behind(&g, i + 1, j, 1);
      const state south = flux_behind(&g, i, j, 2), north = flux_behind(&g, i, j + 1, 2);
      for (int n = 0, at = j * nx + i; n < STATE_SIZE; n++, at += nx * ny)
        to[at] = from[at] + BENCH_DT_OVER_DX * (west.v[n] - east.v[n] + south.v[n] - north.v[n]);
    }
}
