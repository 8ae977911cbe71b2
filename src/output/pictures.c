#include "pictures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cores.h"
#include "state/quantities.h"
#include "verify/errors.h"

static void *draw(void *given) {
  picture_slot *slot = given;
  plot_picture(&slot->picture, &slot->name, &slot->outcome);
  slot->status = SLOT_DRAWN;
  return NULL;
}

// Vorticity changes sign in any mirror.
static field_parity parity_of(const field_table *table, const quantity *shown, side mirror) {
  if (strcmp(shown->name, "vorticity") == 0)
    return mirror == LEFT || mirror == RIGHT ? ODD_IN_X : ODD_IN_Y;
  return shown->field >= 0 ? table->fields[shown->field].parity : EVEN;
}

static bool is_blank(const picture_settings *settings, value_range range) {
  return settings->scale == SCALE_LOG && range.low > range.high;
}

bool check_was_shown(const picture_settings *settings, value_range so_far, report *r) {
  return !is_blank(settings, so_far) ||
         refuse(r, "%s has scale = \"log\", but %s was never above 0", settings->key,
                settings->show.name);
}

static void start_drawing(picture_queue *queue, picture_slot *slot) {
  picture *p = &slot->picture;
  value_range *so_far = slot->range_so_far;
  p->range = EMPTY_RANGE;
  widen_range(&p->range, p->values, slot->count, (scale_choice)p->settings->scale);
  if (is_blank(p->settings, p->range) && !queue->has_noted_blank) {
    tell(queue->context->progress, "%s has scale = \"log\", but at time %.9g %s is nowhere above 0",
         p->settings->key, p->time, p->settings->show.name);
    queue->has_noted_blank = true;
  }
  *so_far = (value_range){fmin(so_far->low, p->range.low), fmax(so_far->high, p->range.high)};
  p->range = slot->kind == FILE_FRAME ? *so_far : p->range;
  slot->outcome.status = FLOWINIT_OK;
  slot->status = SLOT_DRAWING;
  if (pthread_create(&slot->thread, NULL, draw, slot) != 0) {
    fail_to_write(&queue->outcome, &slot->name, "cannot start a thread");
    slot->status = SLOT_FREE;
  }
}

static void await_drawing(picture_queue *queue, picture_slot *slot) {
  if (slot->status < SLOT_DRAWING)
    return;
  if (pthread_join(slot->thread, NULL) != 0)
    fail_to_write(&queue->outcome, &slot->name, "cannot wait for its thread");
  if (!is_clean(&slot->outcome))
    fail(&queue->outcome, "%s", slot->outcome.message);
  slot->status = SLOT_FREE;
}

static bool pass_on_outcome(const picture_queue *queue, report *r) {
  return is_clean(&queue->outcome) ? is_clean(r) : fail(r, "%s", queue->outcome.message);
}

bool start_pictures(picture_queue *queue, report *r) {
  for (int n = 0; queue->slots && n < MAX_WRITERS; n++) {
    if (queue->slots[n].status == SLOT_DRAWN)
      await_drawing(queue, &queue->slots[n]);
    else if (queue->slots[n].status == SLOT_FILLED)
      start_drawing(queue, &queue->slots[n]);
  }
  return pass_on_outcome(queue, r);
}

bool flush_pictures(picture_queue *queue, report *r) {
  start_pictures(queue, r);
  for (int n = 0; queue->slots && n < MAX_WRITERS; n++)
    await_drawing(queue, &queue->slots[n]);
  return pass_on_outcome(queue, r);
}

// The first that is free, so that few need memory. With one at work on each thread, it waits.
static picture_slot *free_slot(picture_queue *queue, int threads) {
  const int usable = threads < MAX_WRITERS ? threads : MAX_WRITERS;
  for (int n = 0; n < usable; n++)
    if (queue->slots[n].status == SLOT_FREE)
      return &queue->slots[n];
  picture_slot *slot = &queue->slots[queue->next_to_wait_for++ % usable];
  await_drawing(queue, slot);
  return slot;
}

static void make_room(picture_slot *slot, storage *store, size_t values) {
  const backend *rt = store->backend;
  if (values <= slot->room)
    return;
  rt->release_staging(&store->device, slot->values);
  slot->values = rt->allocate_staging(&store->device, values * sizeof *slot->values);
  slot->room = slot->values ? values : 0;
}

// `values` has room for twice the bins. One with no gas takes the value before it, which shows only
// where the body's true outline leaves it uncovered.
static void average_over_gas(flow_state *state, const evaluation *e, const output_context *c,
                             span code, binning bins, double *values) {
  const size_t count = (size_t)bins.columns * (size_t)bins.rows;
  double *shares = values + count;
  bins.leaves_out_solid = true;
  average_over_bins(state, e, code, bins, values);
  average_over_bins(state, e, c->output->one_code, bins, shares);
  size_t first = 0;
  while (first + 1 < count && shares[first] == 0)
    first++;
  double last = values[first] / shares[first];
  for (size_t n = 0; n < count; n++)
    last = values[n] = shares[n] > 0 ? values[n] / shares[n] : last;
}

bool take_picture(picture_queue *queue, flow_state *state, const picture_settings *settings,
                  file_kind kind, int number, value_range *range_so_far, report *r) {
  const output_context *c = queue->context;
  const binning bins = bins_of_picture(settings, c->problem);
  const size_t count = (size_t)bins.columns * (size_t)bins.rows;
  const bool has_bodies = c->problem->bodies.count > 0 && strcmp(settings->show.name, "solid") != 0;
  const bool is_curve = c->problem->mesh.nx == 1 || c->problem->mesh.ny == 1;
  if (!queue->slots)
    queue->slots = allocate_or_fail(r, MAX_WRITERS, sizeof *queue->slots);
  const int threads = choose_threads(state->compute.threads, state->ranks->cores, INFINITY);
  picture_slot *slot = queue->slots && start_pictures(queue, r) ? free_slot(queue, threads) : NULL;
  if (slot)
    make_room(slot, &state->storage, is_curve || has_bodies ? 2 * count : count);
  const evaluation e = prepare_quantities(state);
  if (!finish_and_agree(state, r) || !slot)
    return false;

  if (has_bodies)
    average_over_gas(state, &e, c, settings->show.code, bins, slot->values);
  else
    average_over_bins(state, &e, settings->show.code, bins, slot->values);
  const bool has_exact = is_curve && exact_in_bins(state, c->problem, &e, settings->show.field,
                                                   bins, slot->values + count, r);
  slot->picture =
      (picture){.settings = settings,
                .problem = c->problem,
                .outlines = &state->geometry.grid.outlines.segments,
                .values = slot->values,
                .exact = has_exact ? slot->values + count : NULL,
                .time = state->time,
                .parity = parity_of(&state->table, &settings->show, (side)settings->mirror)};
  slot->kind = kind;
  slot->count = count;
  slot->range_so_far = range_so_far;
  slot->name = name_file(&c->output->prefix, kind, number, settings->name);
  name_temporary_file(&slot->name, &c->output->prefix, kind, (int)(slot - queue->slots));
  if (finish_and_agree(state, r) && state->ranks->rank == 0)
    slot->status = SLOT_FILLED;
  return is_clean(r);
}

void close_picture_queue(picture_queue *queue, flow_state *state) {
  for (int n = 0; queue->slots && n < MAX_WRITERS; n++) {
    await_drawing(queue, &queue->slots[n]);
    state->storage.backend->release_staging(&state->storage.device, queue->slots[n].values);
  }
  free(queue->slots);
  *queue = (picture_queue){queue->context};
}
