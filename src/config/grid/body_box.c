// The box round the part of a body that lies in the domain, before there is any grid.
#include <math.h>

#include "config/reader.h"
#include "formula/pruning.h"

// A straight edge takes a box at each step along it, so halving stops at this share of the domain.
static const double FINEST_SHARE = 0x1p-15;

typedef struct {
  memory_pool *pool;
  double least[2]; // the size of a box that counts as solid if it may be
  double (*found)[2];
  instruction *rooms[40]; // for the code that is left at each depth
  int code_length;
} box_search;

static void take_in(double found[2][2], const double x[2], const double y[2]) {
  for (int axis = 0; axis < 2; axis++) {
    found[axis][0] = fmin(found[axis][0], (axis ? y : x)[0]);
    found[axis][1] = fmax(found[axis][1], (axis ? y : x)[1]);
  }
}

static void search(box_search *s, int depth, formula_code code, const double x[2],
                   const double y[2]) {
  if (x[0] >= s->found[0][0] && x[1] <= s->found[0][1] && y[0] >= s->found[1][0] &&
      y[1] <= s->found[1][1])
    return;
  if (!s->rooms[depth])
    s->rooms[depth] = pool_allocate(s->pool, (size_t)s->code_length * sizeof(instruction));
  const pruned_formula left = prune(code, x, y, s->rooms[depth]);
  const double width = (x[1] - x[0]) / s->least[0], height = (y[1] - y[0]) / s->least[1];
  if (left.truth == NOWHERE)
    return;
  if (left.truth == EVERYWHERE || fmax(width, height) <= 1) {
    take_in(s->found, x, y);
    return;
  }
  const double *split = width > height ? x : y,
               ends[] = {split[0], 0.5 * (split[0] + split[1]), split[1]};
  for (int half = 0; half < 2; half++)
    search(s, depth + 1, left.code, width > height ? ends + half : x,
           width > height ? y : ends + half);
}

bool find_box_of_body(reader *r, const body_settings *b, double precision, double box[2][2]) {
  const double *x = r->problem->grid.x, *y = r->problem->grid.y;
  box[0][0] = box[1][0] = INFINITY;
  box[0][1] = box[1][1] = -INFINITY;
  for (int n = 0; n < b->outline.count; n++) {
    const double *at = b->outline.items[n];
    take_in(box, (double[]){at[0], at[0]}, (double[]){at[1], at[1]});
  }
  box_search s = {r->pool,
                  {fmax(precision / 2, FINEST_SHARE * (x[1] - x[0])),
                   fmax(precision / 2, FINEST_SHARE * (y[1] - y[0]))},
                  box,
                  .code_length = b->where.code.count};
  if (b->where.text)
    search(&s, 0, (formula_code){r->code + b->where.code.first, b->where.code.count}, x, y);
  return box[0][0] <= x[1] && box[0][1] >= x[0] && box[1][0] <= y[1] && box[1][1] >= y[0];
}
