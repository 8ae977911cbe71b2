// Shortens a step so that it neither misses nor misjudges what a source or a side does in time.
//
// A step from a to b resolves a timed term f, of size m within it, if
//
//     d <= 0.02 m (min(1, w / (b - a)) M / m)^(1/4).
//
// Here d is the second difference of f across the step, or how far f strays beyond its samples. M
// and w are the height and the width of its greatest peak within 16 steps either way, so the tails
// of a pulse count by their share of its integral. The midpoint rule is then within 0.3% of that,
// and a step ends exactly on a jump. Interval arithmetic tells where to look for what samples miss.
//
// A term that also depends on x and y counts by its greatest value where it acts.
#ifndef FLOWINIT_SCHEME_PULSES_H
#define FLOWINIT_SCHEME_PULSES_H

#include "formula/bounds.h"
#include "scheme/time_step.h"

#define PULSE_TOLERANCE 0.02
enum { PULSE_WINDOW = 16, MOST_HALVINGS = 64 };

typedef struct {
  const program *formulas;
  const timed_term *term;
} timed_value;

OUT_OF_LINE bounds bounds_during(timed_value f, double start, double end) {
  const points low = {{f.term->x[0]}, f.term->y[0], start},
               high = {{f.term->x[1]}, f.term->y[1], end, 1};
  return bounds_of(f.formulas, f.term->code, &low, &high);
}

// One that is not finite is left for the step that meets it.
INLINE double value_at_time(timed_value f, double time) {
  const double value = bounds_during(f, time, time).high;
  return fabs(value) < (double)INFINITY ? value : 0;
}

INLINE bool depends_on_place(timed_value f) {
  return f.term->x[0] < f.term->x[1] || f.term->y[0] < f.term->y[1];
}

// How far the term may stray beyond `seen` in that time.
INLINE double room_to_stray(timed_value f, bounds range, bounds seen) {
  return fmax(range.high - seen.high, depends_on_place(f) ? 0 : seen.low - range.low);
}

// The range of the values that have been seen, and when the largest was.
typedef struct {
  bounds range;
  double peak;
} sighting;

INLINE double height_of(sighting seen) { return fmax(size_of(seen.range).high, 0); }

INLINE double look_at(timed_value f, double time, sighting *seen) {
  const double value = value_at_time(f, time);
  seen->peak = fabs(value) > height_of(*seen) ? time : seen->peak;
  seen->range = either(seen->range, only(value));
  return value;
}

// Follows the half that may stray furthest, until that is no more than a share of what it has seen.
OUT_OF_LINE void search_for_pulse(timed_value f, double start, double end, bounds range,
                                  double share, sighting *seen) {
  double room = room_to_stray(f, range, seen->range);
  for (int n = 0; n < MOST_HALVINGS && room > share * height_of(*seen); n++) {
    const double middle = start + 0.5 * (end - start);
    if (!(start < middle && middle < end))
      break;
    look_at(f, middle, seen);
    const double earlier = room_to_stray(f, bounds_during(f, start, middle), seen->range),
                 later = room_to_stray(f, bounds_during(f, middle, end), seen->range);
    start = later > earlier ? middle : start;
    end = later > earlier ? end : middle;
    room = fmax(earlier, later);
  }
}

// What is known of the term round a step of length `dt`. `height` is negative until it is needed.
typedef struct {
  double time, dt, target;
  double height, width; // M and w
  double breadth;       // the lesser of its sizes at the window's ends
} surroundings;

// Only the time that the run is sure to have counts.
INLINE double size_during(timed_value f, bounds window, double time) {
  return holds(window, time) ? fabs(value_at_time(f, time)) : 0;
}

OUT_OF_LINE void survey(timed_value f, surroundings *around) {
  const double start = around->time - PULSE_WINDOW * around->dt,
               end = around->time + (PULSE_WINDOW + 1) * around->dt;
  const bounds window = interval(fmax(start, 0), fmin(end, around->target));
  around->breadth = fmin(fabs(value_at_time(f, start)), fabs(value_at_time(f, end)));
  sighting seen = {nothing(), window.low};
  look_at(f, window.low, &seen);
  look_at(f, window.high, &seen);
  search_for_pulse(f, window.low, window.high, bounds_during(f, window.low, window.high), 1, &seen);
  double width = around->dt;
  for (int n = 0; n < MOST_HALVINGS / 2 &&
                  fmax(size_during(f, window, seen.peak - width),
                       size_during(f, window, seen.peak + width)) < 0.25 * height_of(seen);
       n++)
    width *= 0.25;
  // One that overflows is no pulse, but may be a part of one.
  const bool overflows = bounds_during(f, window.low, window.low).high == (double)INFINITY ||
                         bounds_during(f, window.high, window.high).high == (double)INFINITY;
  around->height = overflows ? (double)INFINITY : height_of(seen);
  around->width = width;
}

// d over what is allowed. A little more is, where f only touches zero within a broad rise.
OUT_OF_LINE double strain_of_step(timed_value f, double end, surroundings *around) {
  const double start = around->time, last = just_before(end);
  const bounds range = bounds_during(f, start, last);
  if (!(range.high - range.low > 0.25 * PULSE_TOLERANCE * size_of(range).low))
    return 0;
  if (depends_on_place(f) && value_at_time(f, start) == range.high &&
      value_at_time(f, last) == range.high)
    return 0; // as while an edge moves along a side
  sighting seen = {nothing(), start};
  const double first = look_at(f, start, &seen), rise = look_at(f, last, &seen) - first;
  // The middle alone would miss a change in the curvature's sign, and even samples a fast period.
  double bend = 0;
  for (int n = -1; n <= 1; n++) {
    const double share = 0.5 + n * 0.28867513459481287,
                 off_chord =
                     look_at(f, start + share * (last - start), &seen) - (first + share * rise);
    bend = fmax(bend, fabs(off_chord) / (2 * share * (1 - share)));
  }
  const bounds sampled = seen.range;
  search_for_pulse(f, start, last, range, 0.25, &seen);
  const double d = fmax(bend, fmax(seen.range.high - sampled.high, sampled.low - seen.range.low)),
               size = height_of(seen);
  if (d <= 0.5 * PULSE_TOLERANCE * size)
    return 0;
  if (around->height < 0)
    survey(f, around);
  const double slack =
      sqrt(sqrt(around->height * fmin(around->width / (end - start), 1)) / sqrt(size));
  return d / (PULSE_TOLERANCE * size * fmax(slack, 1) +
              around->breadth / (PULSE_WINDOW * PULSE_WINDOW));
}

typedef struct {
  const timed_term *terms;
} resolve_pulses_arguments;

INLINE void resolve_pulses(const context *ctx, const resolve_pulses_arguments *a, int n) {
  const timed_value f = {&ctx->parameters.formulas, &a->terms[n]};
  step_clock now = *ctx->patch.clock;
  now.haste = 0; // which other terms are raising
  const step_plan plan = plan_step(now, ctx);
  surroundings around = {now.time, plan.dt, ctx->patch.target, -1};
  if (!(plan.end > now.time && strain_of_step(f, plan.end, &around) > 1))
    return;
  double good = now.time, bad = plan.end;
  for (int k = 0; k < 2 * MOST_HALVINGS; k++) {
    const double end = good + 0.5 * (bad - good);
    if (!(good < end && end < bad))
      break;
    const double strain = strain_of_step(f, end, &around);
    good = strain > 1 ? good : end;
    bad = strain > 1 ? end : bad;
    if ((strain > 0.5 && strain <= 1) || bad - now.time < 0x1p-60 * plan.dt)
      break;
  }
  raise_to(&ctx->patch.clock->haste, haste_to_end_at(good > now.time ? good : bad));
}

#endif
