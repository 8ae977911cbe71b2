// The frame schedules of a run's movies and lines.
#ifndef FLOWINIT_SCHEDULES_H
#define FLOWINIT_SCHEDULES_H

#include "simulation.h"

static inline int schedule_count(const config *c) {
  return c->output.movies.count + c->output.lines.count;
}

// Unless it has been done. A restart takes those of its snapshot.
bool begin_schedules(flowinit_run *, report *);
void free_schedules(flowinit_run *);

static inline frame_schedule *movie_schedule(const flowinit_run *run, int n) {
  return &run->schedules[n];
}

static inline frame_schedule *line_schedule(const flowinit_run *run, int n) {
  return &run->schedules[run->config.output.movies.count + n];
}

static inline bool is_frame_due(const flowinit_run *run, const frame_schedule *schedule) {
  return run->state.time >= next_frame_time(schedule);
}

#endif
