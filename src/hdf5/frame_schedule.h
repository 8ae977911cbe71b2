// When a movie's or a line's frames fall. A snapshot stores each schedule, so that a restart goes
// on at the right frame, with the first spacing and the colour range so far.
#ifndef FLOWINIT_HDF5_FRAME_SCHEDULE_H
#define FLOWINIT_HDF5_FRAME_SCHEDULE_H

#include "base/files.h"
#include "problem/output_settings.h"

typedef struct {
  const char *key;
  double end_time; // of the run that began it, in which it had `frames` frames
  int frames, next;
  value_range range;
} frame_schedule;

// For a run that stands at `time`. `frames` may be UNSET, for the default.
frame_schedule new_schedule(const char *key, int64_t frames, double end_time, double time);

// The next frame is the first state at or after this time, which is infinite if there are no more.
double next_frame_time(const frame_schedule *);

static inline bool is_frame_due(const frame_schedule *s, double time) {
  return time >= next_frame_time(s);
}

// Into a snapshot that has been laid out.
bool store_schedules(const file_name *, const frame_schedule *, int count, report *);

// Replaces the schedule by the snapshot's of the same key. Returns whether there was one.
bool load_schedule(const char *snapshot_path, frame_schedule *, report *);

// Any other numbers that only a restart needs. Loading returns whether there are any; if they are
// not that many, the first is NaN.
bool store_numbers(const file_name *, const char *key, const double *, size_t count, report *);
bool load_numbers(const char *snapshot_path, const char *key, double *, size_t count, report *);

#endif
