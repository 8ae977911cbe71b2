// The defaults and checks of output.dataset.
#include "config/reader.h"
#include "grid/grid.h"

enum { DEFAULT_DATASET_FRAMES = 21 };

// By default, the primitive variables. Among bodies, nothing makes sense without `solid`.
static void choose_quantities(reader *r, dataset_settings *d) {
  const problem *p = r->problem;
  const quantity_list given = d->show;
  d->show = (quantity_list){
      pool_allocate(r->pool, (size_t)(given.count + MAX_FIELDS + 1) * sizeof(quantity)), 0};
  for (int n = 0; n < given.count; n++)
    d->show.items[d->show.count++] = given.items[n];
  for (int v = 0; v < STATE_SIZE && given.count == 0; v++)
    d->show.items[d->show.count++] = field_quantity(r, primitive_fields[v]);
  for (int n = FLOW_FIELDS + 1; n < count_of_fields(p) && given.count == 0; n += 2)
    d->show.items[d->show.count++] = field_quantity(r, n);
  if (p->bodies.count > 0)
    add_unless_listed(r, &d->show, "solid");
}

void resolve_dataset(reader *r) {
  const problem *p = r->problem;
  dataset_settings *d = &r->config->output.dataset;
  d->is_given = origin_at(r, "output.dataset") != NULL;
  if (!d->is_given)
    return;
  choose_quantities(r, d);
  const bool has_time = p->solver.end_time > 0;
  d->frames = d->frames != UNSET ? d->frames : has_time ? DEFAULT_DATASET_FRAMES : 1;
  if (d->frames > 1 && !has_time)
    COMPLAIN_AT(r, "output.dataset.frames", "output.dataset.frames %s; leave it out, for one frame",
                p->solver.is_steady ? "needs real time, which solver.steady does not keep"
                                    : "needs a solver.end_time above 0");
  bool has_last_grid = true; // an ensemble's is read again, once `near` has all its shapes
  for (int n = 0; n < p->grid.fine.count && r->config->ensemble.is_given && !r->member.boxes; n++)
    has_last_grid &= !p->grid.fine.items[n].was_near;
  for (int axis = 0; axis < 2 && has_last_grid; axis++) {
    const int cells = count_along(&p->mesh, axis);
    if (cells > 1 && cells % d->coarsen != 0)
      COMPLAIN_AT(r, "output.dataset.coarsen",
                  "output.dataset.coarsen is %lld, which does not divide the %d cells along %c",
                  (long long)d->coarsen, cells, "xy"[axis]);
  }
}
