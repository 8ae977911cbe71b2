#include "images.h"

#include <math.h>
#include <stdlib.h>

#include "file_names.h"
#include "physics/grid.h"
#include "picture.h"

enum { LONGEST_SIDE = 2048, SHORTEST_LONG_SIDE = 768, THINNEST = 8, MAX_INGREDIENTS = 3 };

// Along one direction: `count` bins of `factor` cells, the last perhaps of fewer.
typedef struct {
  int cells, factor, count, pixels;
  double cell_size;
} axis;

static axis axis_of(int cells, double cell_size, int pixels) {
  const int factor = divide_up(cells, pixels), count = divide_up(cells, factor);
  return (axis){cells, factor, count, pixels, cell_size};
}

static void choose_axes(const mesh *m, axis *x, axis *y) {
  const double aspect = fmin(fmax(m->nx * m->dx / (m->ny * m->dy), 1.0 / THINNEST), THINNEST);
  const int cells = aspect >= 1 ? m->nx : m->ny;
  const int longer = cells < SHORTEST_LONG_SIDE ? cells * divide_up(SHORTEST_LONG_SIDE, cells)
                                                : divide_up(cells, divide_up(cells, LONGEST_SIDE));
  *x = axis_of(m->nx, m->dx, aspect >= 1 ? longer : (int)lround(longer * aspect));
  *y = axis_of(m->ny, m->dy, aspect >= 1 ? (int)lround(longer / aspect) : longer);
}

static int cells_in_bin(const axis *a, int bin) {
  return least_int(a->factor, a->cells - bin * a->factor);
}

static double centre_of_bin(const axis *a, int bin) {
  return ((double)bin * a->factor + 0.5 * cells_in_bin(a, bin)) * a->cell_size;
}

static void average_down(flow_state *state, int which, const axis *x, const axis *y, double *values,
                         double *means) {
  storage *store = &state->storage;
  const size_t count = (size_t)x->count * (size_t)y->count;
  for (size_t n = 0; n < count; n++)
    means[n] = 0;
  for (block at = {0}; next_block(&store->subdomain, STAGE_BYTES, sizeof(double), &at);) {
    fetch_doubles(store, which, at, values);
    const double *next = values;
    for (int j = store->subdomain.first_row + at.j, end = j + at.height; j < end; j++)
      for (int i = at.i; i < at.i + at.width; i++)
        means[j / y->factor * x->count + i / x->factor] += *next++;
  }
  share_sum(state->ranks, means, count);
  // Dropping the last digits keeps a uniform field uniform, and the order of the sum unseen.
  for (int n = 0; n < (int)count; n++) {
    int exponent;
    const double cells = (double)cells_in_bin(x, n % x->count) * cells_in_bin(y, n / x->count);
    const float leading = (float)frexp(means[n] / cells, &exponent);
    means[n] = ldexp(leading, exponent);
  }
}

// `here` points at bin `bin` of a line whose values are `stride` apart.
static double derivative(const double *here, ptrdiff_t stride, const axis *a, int bin) {
  const int back = bin > 0, ahead = bin + 1 < a->count;
  return a->count == 1 ? 0
                       : (here[ahead * stride] - here[-back * stride]) /
                             (centre_of_bin(a, bin + ahead) - centre_of_bin(a, bin - back));
}

static void combine(int image, double *const from[MAX_INGREDIENTS], const axis *x, const axis *y,
                    double *to) {
  for (int n = 0; n < x->count * y->count; n++) {
    const int i = n % x->count, j = n / x->count;
    if (image == IMAGE_MACH)
      to[n] = hypot(from[0][n], from[1][n]) / from[2][n];
    else if (image == IMAGE_VORTICITY)
      to[n] = derivative(from[1] + n, 1, x, i) - derivative(from[0] + n, x->count, y, j);
    else if (image == IMAGE_SCHLIEREN)
      to[n] = hypot(derivative(from[0] + n, 1, x, i), derivative(from[0] + n, x->count, y, j));
    else
      to[n] = from[0][n];
  }
}

bool write_images(flow_state *state, const config *c, int number, report *r) {
  if (!c->output.image_mask)
    return true;
  derive_stale_fields(state, r);
  axis x, y;
  choose_axes(&c->mesh, &x, &y);
  const size_t count = (size_t)x.count * (size_t)y.count;
  double *values = allocate_or_fail(r, STAGE_BYTES, 1);
  double *shown = allocate_or_fail(r, (1 + MAX_INGREDIENTS) * count, sizeof *shown);
  for (int image = 0; image < IMAGE_COUNT && finish_and_agree(state, r); image++) {
    if (!(c->output.image_mask >> image & 1))
      continue;
    double *const means[MAX_INGREDIENTS] = {shown + count, shown + 2 * count, shown + 3 * count};
    const bool of_velocity = image == IMAGE_MACH || image == IMAGE_VORTICITY;
    average_down(state,
                 of_velocity                ? VELOCITY_X
                 : image == IMAGE_SCHLIEREN ? DENSITY
                                            : image,
                 &x, &y, values, means[0]);
    if (of_velocity)
      average_down(state, VELOCITY_Y, &x, &y, values, means[1]);
    if (image == IMAGE_MACH)
      average_down(state, SOUND_SPEED, &x, &y, values, means[2]);
    if (state->ranks->rank > 0)
      continue;
    combine(image, means, &x, &y, shown);
    const colour_map map = image == IMAGE_VORTICITY   ? MAP_DIVERGING
                           : image == IMAGE_SCHLIEREN ? MAP_SCHLIEREN
                                                      : MAP_SEQUENTIAL;
    file_name name;
    name_file(&name, c, FILE_IMAGE, number, image);
    write_picture(&(picture){shown, x.count, y.count, x.pixels, y.pixels, map}, &name, r);
  }
  free(shown);
  free(values);
  return finish_and_agree(state, r);
}
