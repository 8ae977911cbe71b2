#include "device_terms.h"

#include <stdlib.h>
#include <string.h>

#include "state/context.h"

typedef struct {
  const void *start;
  size_t bytes;
} host_array;

#define ARRAY_OF(items, count) ((host_array){items, (size_t)(count) * sizeof *(items)})
#define LISTED(list) ARRAY_OF((list).items, (list).count)

static bool are_same(host_array a, host_array b) {
  return a.bytes == b.bytes && (a.bytes == 0 || memcmp(a.start, b.start, a.bytes) == 0);
}

// `copy` is that of `before`.
static void *renewed(storage *store, const void *copy, host_array before, host_array now) {
  if (before.bytes != now.bytes) {
    release_array(store, copy);
    return now.bytes > 0 ? device_array(store, now.start, now.bytes) : NULL;
  }
  if (!are_same(before, now))
    copy_bytes(store, (void *)copy, now.start, now.bytes);
  return (void *)copy;
}

static host_array noises_of(const problem *p) {
  return (host_array){p->program.noises, p->program.noise_bytes};
}

static void send_program(device_terms *own, storage *store, const problem *before,
                         const problem *p) {
  const program old = own->program;
  store->context.parameters.formulas = own->program =
      (program){renewed(store, old.code, ARRAY_OF(before->program.code, before->code_length),
                        ARRAY_OF(p->program.code, p->code_length)),
                renewed(store, old.regions, ARRAY_OF(before->program.regions, before->region_count),
                        ARRAY_OF(p->program.regions, p->region_count)),
                p->program.seed, renewed(store, old.noises, noises_of(before), noises_of(p))};
}

static void send_terms(device_terms *own, storage *store, const compiled_terms *before,
                       const compiled_terms *now) {
  store->context.parameters.stored_numbers = own->numbers =
      renewed(store, own->numbers, LISTED(before->stored_numbers), LISTED(now->stored_numbers));
  own->timed =
      (timed_term_list){renewed(store, own->timed.items, LISTED(before->timed), LISTED(now->timed)),
                        now->timed.count};
  const factor_list of_time = now->factors[TIME_FACTORS];
  own->of_time = (factor_list){
      renewed(store, own->of_time.items, LISTED(before->factors[TIME_FACTORS]), LISTED(of_time)),
      of_time.count};
  own->moving = now->factors[MOVING_FACTORS];
}

static void release_factor_planes(device_terms *own, storage *store) {
  release_array(store, own->planes);
  for (int n = 0; n < own->plane_count; n++)
    free(own->held[n].items);
  free(own->held);
}

// They never shrink, so a source that is switched off and on again finds its planes as they were.
static void make_room_for_factors(device_terms *own, storage *store, const compiled_terms *now,
                                  report *r) {
  patch *local = &store->context.patch;
  if (now->plane_count > own->plane_count) {
    release_factor_planes(own, store);
    own->held = allocate_or_fail(r, (size_t)now->plane_count, sizeof *own->held);
    own->plane_count = own->held ? now->plane_count : 0;
    local->factor_plane_size =
        (ptrdiff_t)values_in_plane(store) + local->piece_rows * stride_of(store);
    own->planes = device_array(
        store, NULL, (size_t)(local->factor_plane_size * now->plane_count) * sizeof(double));
    local->factor_planes = own->planes ? own->planes + values_before_domain(store) : NULL;
  }
  for (int n = 0; n < own->moving.count && own->held; n++) // every step writes over these
    own->held[own->moving.items[n].index].count = 0;
}

void send_formulas(device_terms *own, storage *store, const problem *before, const problem *p,
                   report *r) {
  take_terms(&store->context, p);
  send_program(own, store, before, p);
  send_terms(own, store, &before->terms, &p->terms);
  make_room_for_factors(own, store, &p->terms, r);
}

void release_formulas(device_terms *own, storage *store) {
  const void *const all[] = {own->program.code, own->program.regions, own->program.noises,
                             own->numbers,      own->timed.items,     own->of_time.items};
  for (int n = 0; n < LENGTH_OF(all); n++)
    release_array(store, all[n]);
  release_factor_planes(own, store);
}

bool holds_factor(device_terms *own, const problem *p, stored_factor f, report *r) {
  held_factor *held = &own->held[f.index];
  const host_array code = ARRAY_OF(p->program.code + f.code.first, f.code.count);
  if (are_same(ARRAY_OF(held->items, held->count), code))
    return true;
  free(held->items);
  held->items = allocate_or_fail(r, code.bytes, 1);
  held->count = held->items ? f.code.count : 0;
  if (held->items)
    memcpy(held->items, code.start, code.bytes);
  return false;
}
