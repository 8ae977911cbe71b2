// A side whose formulas do not use t gives the same states in every step, and a small grid's step
// would spend most of its time waiting for the interpreter. So they are stored: for each ghost
// cell, and where the side has fluxes, for the points that those take on each face.
#ifndef FLOWINIT_BOUNDARY_STORED_STATES_H
#define FLOWINIT_BOUNDARY_STORED_STATES_H

#include "boundary/given_states.h"

// A record's doubles: its place along the face, the kind, the flow, and then the scalars.
enum { STORED_SHIFT, STORED_KIND, STORED_FLOW, STORED_SCALARS = STORED_FLOW + STATE_SIZE };

// The middle and the Gauss points of a face's two largest parts. Any other point is interpreted.
enum { POINTS_OF_PART = 3, STORED_POINTS = 2 * POINTS_OF_PART };

// A face's records are its ghost cells', outward, and then its points'.
INLINE int records_of_face(const context *ctx, side which) {
  return ctx->patch.ghost_depth + (ctx->parameters.has_fluxes[which] ? STORED_POINTS : 0);
}

// They go on past both corners.
INLINE int stored_faces(const context *ctx, side which) {
  return (which < BOTTOM ? ctx->patch.rows : ctx->patch.grid.nx) + 2 * ctx->patch.ghost_depth;
}

INLINE int doubles_of_record(const context *ctx) { return STORED_SCALARS + ctx->model.scalars; }

// They are stored for the grid with all its margins. A step that spares some counts its faces from
// elsewhere, but nothing varies along such a side.
INLINE double *record_of(const context *ctx, side which, int n, int record) {
  return ctx->patch.stored_states[which] +
         ((ptrdiff_t)(n + ctx->patch.ghost_depth) * records_of_face(ctx, which) + record) *
             doubles_of_record(ctx);
}

INLINE side_kind read_record(const context *ctx, const double *record, mixed_primitive *given) {
  const mixed_primitive w = {rounded_state(record + STORED_FLOW)};
  *given = w;
  EACH_SCALAR_OF(mixture_at(ctx))
  given->scalars[k] = (real)record[STORED_SCALARS + k];
  return (side_kind)(int)record[STORED_KIND];
}

// As segments_through().
INLINE side_kind given_to_ghost(const context *ctx, side which, int n, int depth, time_span when,
                                mixed_primitive *given) {
  return ctx->patch.stored_states[which]
             ? read_record(ctx, record_of(ctx, which, n, depth - 1), given)
             : segments_through(ctx, which, n, depth, when, given);
}

// As segments_at(), on the side itself.
INLINE side_kind given_on_side(const context *ctx, side which, int n, double shift, double time,
                               mixed_primitive *given) {
  const int depth = ctx->patch.ghost_depth;
  const double *found = NULL;
  if (ctx->patch.stored_states[which] && ctx->parameters.has_fluxes[which] && n >= -depth &&
      n + depth < stored_faces(ctx, which))
    UNROLL for (int k = 0; k < STORED_POINTS; k++) {
      const double *record = record_of(ctx, which, n, depth + k);
      found = record[STORED_SHIFT] == shift ? record : found;
    }
  return found ? read_record(ctx, found, given)
               : segments_at(ctx, which, n, shift, ON_SIDE, time, given, NULL);
}

// NaN if the face has too few parts.
INLINE double shift_of_stored_point(const context *ctx, side which, int n, int point) {
  face_parts parts;
  find_parts(ctx, which, n, 0, 0, false, &parts);
  if (point / POINTS_OF_PART >= parts.count)
    return (double)NAN;
  const face_part part = parts.part[point / POINTS_OF_PART];
  return point % POINTS_OF_PART == 2 ? part.middle : gauss_point(part, point % POINTS_OF_PART);
}

// The items count faces first, then sides, and then records.
typedef struct {
  int longest; // of the sides' stored_faces()
} store_side_states_arguments;

INLINE void store_side_states(const context *ctx, const store_side_states_arguments *a, int item) {
  const side which = (side)(item / a->longest % SIDE_COUNT);
  const int depth = ctx->patch.ghost_depth, n = item % a->longest - depth,
            number = item / a->longest / SIDE_COUNT;
  if (!ctx->patch.stored_states[which] || n + depth >= stored_faces(ctx, which) ||
      number >= records_of_face(ctx, which))
    return;
  double *record = record_of(ctx, which, n, number);
  const double shift = record[STORED_SHIFT] =
      number < depth ? 0 : shift_of_stored_point(ctx, which, n, number - depth);
  if (isnan(shift))
    return;
  const time_span any = {0, 0};
  mixed_primitive given;
  record[STORED_KIND] = number < depth
                            ? segments_through(ctx, which, n, number + 1, any, &given)
                            : segments_at(ctx, which, n, shift, ON_SIDE, 0, &given, NULL);
  const real flow[] = {given.flow.density, given.flow.velocity_x, given.flow.velocity_y,
                       given.flow.pressure};
  UNROLL for (int v = 0; v < STATE_SIZE; v++) record[STORED_FLOW + v] = flow[v];
  EACH_SCALAR_OF(mixture_at(ctx))
  record[STORED_SCALARS + k] = given.scalars[k];
}

#endif
