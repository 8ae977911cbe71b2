#include "stored_sides.h"

#include "boundary/stored_states.h"
#include "problem/axes.h"
#include "state/context.h"

// This bounds the memory of a long, thin grid. A large one's step hides the interpreter's time.
enum { MOST_STORED_FACES = 1 << 14 };

static bool is_stored(const context *whole, side which) {
  return whole->patch.sides[which] == SIDE_SEGMENTS &&
         whole->parameters.segments[which].count > 0 && !whole->parameters.is_timed[which] &&
         stored_faces(whole, which) <= MOST_STORED_FACES;
}

static int longest_stored_side(const context *whole) {
  int longest = 0;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (is_stored(whole, s) && stored_faces(whole, s) > longest)
      longest = stored_faces(whole, s);
  return longest;
}

bool stores_any_side(const context *ctx) {
  const context whole = with_margins(*ctx, BOTH_AXES);
  return longest_stored_side(&whole) > 0;
}

void allocate_stored_sides(storage *store) {
  const context whole = with_margins(store->context, BOTH_AXES);
  const size_t record_bytes = (size_t)doubles_of_record(&whole) * sizeof(double);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (is_stored(&whole, s))
      store->context.patch.stored_states[s] = device_array(
          store, NULL,
          (size_t)(stored_faces(&whole, s) * records_of_face(&whole, s)) * record_bytes);
}

void release_stored_sides(storage *store) {
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    release_array(store, store->context.patch.stored_states[s]);
    store->context.patch.stored_states[s] = NULL;
  }
}

void renew_stored_sides(storage *store) {
  const context whole = with_margins(store->context, BOTH_AXES);
  const int longest = longest_stored_side(&whole),
            records = whole.patch.ghost_depth + STORED_POINTS;
  if (longest > 0)
    launch_with(store, &whole,
                JOB(store_side_states, items(records * SIDE_COUNT * longest), longest));
}
