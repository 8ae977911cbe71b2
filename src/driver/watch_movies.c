#include "watch_movies.h"

#include <math.h>

#include "io/ffmpeg.h"
#include "schedules.h"

static void limit_horizon(const flowinit_run *run, horizon *ahead) {
  for (int n = 0; n < run->config.output.movies.count; n++)
    ahead->pause_at = fmin(ahead->pause_at, next_frame_time(movie_schedule(run, n)));
}

static bool take_frames(flowinit_run *run, report *r) {
  const config *c = &run->config;
  for (int n = 0; n < c->output.movies.count; n++)
    for (frame_schedule *s = movie_schedule(run, n); is_frame_due(run, s); s->next++)
      if (!take_picture(&run->pictures, &run->state, c, &c->output.movies.items[n], FILE_FRAME,
                        s->next, &s->range, &run->progress, r))
        return false;
  return true;
}

static bool encode_movies(flowinit_run *run, report *r) {
  const config *c = &run->config;
  const bool encodes = flush_pictures(&run->pictures, &run->progress, r) && run->ranks.rank == 0;
  for (int n = 0; n < c->output.movies.count && encodes; n++) {
    const frame_schedule *s = movie_schedule(run, n);
    encode_movie(c, &c->output.movies.items[n], s->next, &run->progress);
    check_was_shown(&c->output.movies.items[n], s->range, r);
  }
  return all_agree(&run->ranks, r);
}

static bool observe(flowinit_run *run, occasion now, report *r) {
  if (run->config.output.movies.count == 0)
    return true;
  if (now == WHILE_STEPPING) {
    start_pictures(&run->pictures, &run->progress, r);
    return all_agree(&run->ranks, r);
  }
  if (brings_states(now) && !(begin_schedules(run, r) && take_frames(run, r)))
    return false;
  return (now != AT_END && now != AT_FAILURE) || encode_movies(run, r);
}

static void finish(flowinit_run *run, report *r) {
  flush_pictures(&run->pictures, &run->progress, r);
}

const watcher movie_watcher = {limit_horizon, NULL, finish, free_schedules, observe};
