// What all members must share: the grid's counts, and with a data set its coordinates too.
#include <math.h>
#include <stdlib.h>

#include "config/config.h"

enum { SPREAD_PROBES = 32 };

static const char *difference_in_structure(const config *a, const config *b) {
  const problem *p = &a->problem, *q = &b->problem;
  const dataset_settings *own = &a->output.dataset, *other = &b->output.dataset;
  if (p->mesh.nx != q->mesh.nx || p->mesh.ny != q->mesh.ny)
    return "the grid's counts of cells";
  if (!own->is_given)
    return NULL;
  bool has_same_cells = true;
  for (int axis = 0; axis < 2; axis++) {
    const double *edges = p->grid.edges[axis], *range = axis ? p->grid.y : p->grid.x,
                 *other_range = axis ? q->grid.y : q->grid.x;
    has_same_cells &= range[0] == other_range[0] && range[1] == other_range[1];
    for (int n = 0; edges && n <= (axis ? p->mesh.ny : p->mesh.nx); n++)
      has_same_cells &= edges[n] == q->grid.edges[axis][n];
  }
  return !has_same_cells || own->coarsen != other->coarsen ? "the cells of output.dataset"
         : p->solver.end_time != q->solver.end_time || own->frames != other->frames
             ? "the times of output.dataset"
             : NULL;
}

// Members that show what each constant does: one for each value of each list, and some from all
// over the ensemble. Returns UNSET past the last.
static int64_t probe_number(const ensemble_settings *e, int64_t n) {
  if (n < SPREAD_PROBES && n < e->count)
    return e->count <= SPREAD_PROBES ? n : n * (e->count - 1) / (SPREAD_PROBES - 1);
  int64_t stride = e->members;
  n -= SPREAD_PROBES;
  for (int k = e->constants.count - 1; k >= 0 && e->count > SPREAD_PROBES; k--) {
    const int length = e->constants.items[k].list.count;
    if (n < length)
      return n * stride;
    n -= length;
    stride *= length > 0 ? length : 1;
  }
  return UNSET;
}

// Returns whether that widened any. A member that cannot be read will fail in its turn.
static bool take_in_member(const config *all, int64_t number, fine_settings *boxes) {
  config member;
  bool is_wider = false;
  read_member(&member, all, (member_choice){number}, &(report){0});
  for (int n = 0; n < member.problem.grid.fine.count && member.is_resolved; n++)
    for (int axis = 0; axis < 2 && boxes[n].was_near; axis++) {
      const double *own = member.problem.grid.fine.items[n].range[axis];
      double *so_far = boxes[n].range[axis];
      is_wider |= own[0] != so_far[0] || own[1] != so_far[1];
      so_far[0] = fmin(so_far[0], own[0]);
      so_far[1] = fmax(so_far[1], own[1]);
    }
  free_config(&member);
  return is_wider;
}

// All members are read only if the shapes differ at all.
static bool surround_all_shapes(config *all, report *r) {
  const int count = all->problem.grid.fine.count;
  bool has_near = false, shapes_differ = false;
  for (int n = 0; n < count; n++)
    has_near |= all->problem.grid.fine.items[n].was_near;
  fine_settings *boxes = has_near ? allocate_or_fail(r, (size_t)count, sizeof *boxes) : NULL;
  if (!boxes)
    return is_clean(r);
  memcpy(boxes, all->problem.grid.fine.items, (size_t)count * sizeof *boxes);
  for (int64_t n = 0; !shapes_differ && probe_number(&all->ensemble, n) != UNSET; n++)
    shapes_differ = take_in_member(all, probe_number(&all->ensemble, n), boxes);
  for (int64_t n = 0; shapes_differ && n < all->ensemble.count; n++)
    take_in_member(all, n, boxes);
  return read_with_boxes(all, boxes, r);
}

// The first whose value alone makes the difference, or else the first that differs.
static const char *blame_constant(const config *all, const config *member, report *r) {
  const definition_list *varied = &all->ensemble.constants;
  double *values = allocate_or_fail(r, (size_t)varied->count + 1, sizeof *values);
  const char *blamed = NULL;
  bool is_proven = false;
  for (int n = 0; n < varied->count && values && !is_proven; n++) {
    if (member->member.values[n] == all->member.values[n])
      continue;
    memcpy(values, all->member.values, (size_t)varied->count * sizeof *values);
    values[n] = member->member.values[n];
    config trial;
    is_proven =
        read_member(&trial, all, (member_choice){member->member.number, values}, &(report){0}) &&
        difference_in_structure(all, &trial);
    blamed = is_proven || !blamed ? varied->items[n].name : blamed;
    free_config(&trial);
  }
  free(values);
  return blamed ? blamed : "";
}

bool check_member(const config *all, const config *member, report *r) {
  const char *difference = difference_in_structure(all, member);
  return !difference || refuse(r,
                               "ensemble.constants.%s changes %s, which all members must share: "
                               "compare members %lld and %lld",
                               blame_constant(all, member, r), difference,
                               (long long)all->member.number, (long long)member->member.number);
}

bool survey_members(config *all, report *r) {
  surround_all_shapes(all, r);
  for (int64_t n = 0; is_clean(r) && probe_number(&all->ensemble, n) != UNSET; n++) {
    config member;
    if (read_member(&member, all, (member_choice){probe_number(&all->ensemble, n)}, &(report){0}))
      check_member(all, &member, r);
    free_config(&member);
  }
  return is_clean(r);
}
