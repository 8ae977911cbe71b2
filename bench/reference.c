#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scheme/runge_kutta.h"
#include "textbook_step.h"

double input_value(int plane, int i, int j) {
  static const double means[] = {1, 0.2, -0.1, 3};
  const int x = i % PERIOD_X, y = j % PERIOD_Y;
  const double wave =
      sin(2 * M_PI * x / PERIOD_X + plane) * cos(2 * M_PI * y / PERIOD_Y - 2 * plane);
  const double noise = (x * x * 37 + y * y * 101 + x * y * 13 + plane * 59) % 211 / 211.0;
  return (float)(means[plane] + 0.4 * wave + 0.05 * noise);
}

shock_tube bench_tube(int nx, int ny) {
  return (shock_tube){{1, 0, 0, 1}, {0.125, 0, 0, 0.1}, 1, 0.5, 0.5 * nx + 0.25 * ny + 0.125};
}

static int shortened(int length, int depth, int period) {
  const int least = 2 * depth + period;
  return length <= least ? length : least + (length - least) % period;
}

static int in_small_grid(int n, int length, int small, int depth, int period) {
  return n >= length - depth ? n - (length - small) : n < depth ? n : depth + (n - depth) % period;
}

static int mirrored(int n, int length) {
  while (n < 0 || n >= length)
    n = n < 0 ? -1 - n : 2 * length - 1 - n;
  return n;
}

static void smooth(const filter_stencil *s, int nx, int ny, const double *from, double *to) {
#pragma omp parallel for if (nx * ny > 100000)
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++) {
      const double *weight = s->weights;
      double sum = 0;
      for (int b = -s->radius; b <= s->radius; b++)
        for (int a = -s->radius; a <= s->radius; a++)
          sum += *weight++ * from[mirrored(j + b, ny) * nx + mirrored(i + a, nx)];
      to[j * nx + i] = sum;
    }
}

// Each pass rounds once for each weight, on values that start below 1.5. Weights that magnify the
// input's noise, which is a thirtieth of that, magnify those errors too.
static bool allow_for_filter(reference *ref, const filter_stencil *s, int passes, report *r) {
  double size = 0, largest = 1.5;
  for (int n = 0; n < MAX_WEIGHTS; n++)
    size += fabs(s->weights[n]);
  for (int n = 0; n < ref->small_nx * ref->small_ny; n++)
    largest = fabs(ref->answers[n]) <= largest ? largest : fmin(fabs(ref->answers[n]), INFINITY);
  ref->roundings = 4.0 * s->radius * s->radius * passes * size * (1 + 30 * (largest - 1.5));
  return largest < 1 / SINGLE_TINY ||
         refuse(r, "--stencil: with these weights the values grow past 1e30 in %d passes", passes);
}

bool make_reference(reference *ref, bench_kind kernel, int nx, int ny,
                    const filter_stencil *stencil, int passes, report *r) {
  static const int outputs[BASIC_COUNT] = {1, 1, 1, 2, 1, 0, FLOW_FIELDS, 1, STATE_SIZE};
  const int depth = kernel == BENCH_STEP     ? reach_of_scheme(SCHEME_MUSCL)
                    : kernel == BENCH_FILTER ? passes * stencil->radius
                                             : 1;
  const int width = shortened(nx, depth, PERIOD_X), height = shortened(ny, depth, PERIOD_Y);
  const size_t cells = (size_t)width * (size_t)height;
  double *out = allocate_or_fail(r, cells * 2 * STATE_SIZE, sizeof *out);
  *ref = (reference){
      kernel, nx, ny, depth, width, height, outputs[kernel], kernel == BENCH_STEP ? 16 : 4, out};
  if (!out)
    return false;
  double *in = out + STATE_SIZE * cells;
  for (size_t n = 0; n < STATE_SIZE * cells; n++)
    in[n] = input_value((int)(n / cells), (int)(n % cells) % width, (int)(n % cells) / width);
  for (size_t n = 0; n < cells; n++) {
    out[n] = (kernel == BENCH_SWAP ? 0 : in[n]) + (kernel == BENCH_SWAP || kernel == BENCH_ADD
                                                       ? in[cells + n]
                                                   : kernel == BENCH_TRIAD ? 0.4 * in[cells + n]
                                                                           : 0);
    out[cells + n] = in[n];
  }
  for (int pass = 0; pass < passes && kernel == BENCH_FILTER; pass++) {
    smooth(stencil, width, height, in, out);
    memcpy(in, out, cells * sizeof *in);
  }
  if (kernel == BENCH_STEP)
    textbook_step(width, height, in, out);
  return kernel != BENCH_FILTER || allow_for_filter(ref, stencil, passes, r);
}

double reference_dot(int nx, int ny) {
  double sum = 0;
  for (int j = 0; j < PERIOD_Y; j++)
    for (int i = 0; i < PERIOD_X; i++) {
      const int columns = nx / PERIOD_X + (i < nx % PERIOD_X),
                rows = ny / PERIOD_Y + (j < ny % PERIOD_Y);
      sum += input_value(0, i, j) * input_value(1, i, j) * columns * rows;
    }
  return sum;
}

int first_wrong(const reference *ref, int output, int i, int j, const double *values, int count,
                double tolerance) {
  const double sod[2][FLOW_FIELDS] = {{1, 0, 0, 2.5, 0, 0, 1, sqrt(1.4)},
                                      {0.125, 0, 0, 0.25, 0, 0, 0.1, sqrt(1.12)}};
  const double interface = bench_tube(ref->nx, ref->ny).position - 0.5 * (j + 0.5);
  const int row = in_small_grid(j, ref->ny, ref->small_ny, ref->depth, PERIOD_Y);
  const double *answers =
      ref->answers + (size_t)(output * ref->small_ny + row) * (size_t)ref->small_nx;
  for (int x = i; x < i + count; x++) {
    const double expected =
        ref->kernel == BENCH_FILL ? x % 4096 + 4096 * (j % 4096)
        : ref->kernel == BENCH_INIT
            ? sod[x + 0.5 > interface][output]
            : answers[in_small_grid(x, ref->nx, ref->small_nx, ref->depth, PERIOD_X)];
    if (!(fabs(values[x - i] - expected) <= tolerance))
      return x;
  }
  return -1;
}
