// Movies: frames evenly spaced in time, and at the end an MP4 of them.
#include <math.h>
#include <unistd.h>

#include "watcher.h"

static void limit_horizon(const scene *s, const void *own, horizon *ahead) {
  (void)own;
  for (int n = 0; n < s->context.output->movies.count; n++)
    ahead->pause_at = fmin(ahead->pause_at, next_frame_time(&s->snapshots.schedules[n]));
}

static bool take_frames(scene *s, report *r) {
  const output_context *c = &s->context;
  for (int n = 0; n < c->output->movies.count; n++)
    for (frame_schedule *due = &s->snapshots.schedules[n]; is_frame_due(due, s->state->time);
         due->next++)
      if (!take_picture(&s->pictures, s->state, &c->output->movies.items[n], FILE_FRAME, due->next,
                        &due->range, r))
        return false;
  return true;
}

static void encode_or_warn(scene *s, int n) {
  const output_context *c = &s->context;
  report why_not = {0};
  if (is_first_rank(s))
    encode_movie(c, &c->output->movies.items[n], s->snapshots.schedules[n].next, &why_not);
  if (!scene_agrees(s, &why_not))
    add_warning(s, why_not.message);
}

static bool encode_movies(scene *s, report *r) {
  const output_context *c = &s->context;
  flush_pictures(&s->pictures, r);
  if (!scene_agrees(s, r))
    return false;
  for (int n = 0; n < c->output->movies.count; n++) {
    encode_or_warn(s, n);
    if (is_first_rank(s))
      check_was_shown(&c->output->movies.items[n], s->snapshots.schedules[n].range, r);
  }
  return scene_agrees(s, r);
}

// From any other snapshot than the newest, the movie would be cut short, or another run's.
static bool lacks_mp4(const scene *s, const picture_settings *movie) {
  const file_name video = name_file(&s->context.output->prefix, FILE_MOVIE, 0, movie->name);
  return holds_on_first_rank(s->context.ranks,
                             is_first_rank(s) &&
                                 is_same_file(s->restart->path, s->snapshots.last_path) &&
                                 access(video.final, F_OK) != 0);
}

static bool start(scene *s, void *own, report *r) {
  (void)own; // its schedules are the series', which stores them
  return begin_schedules(&s->snapshots, s->restart, s->state->time, r);
}

bool make_missing_movies(scene *s) {
  report *r = s->report;
  for (int n = 0; n < s->context.output->movies.count && is_clean(r); n++) {
    if (!lacks_mp4(s, &s->context.output->movies.items[n]) || !start(s, NULL, r))
      continue;
    folder_lock lock = {0};
    if (is_first_rank(s))
      lock_folder(&lock, &s->context.output->prefix, 0, r);
    if (scene_agrees(s, r))
      encode_or_warn(s, n);
    unlock_folder(&lock);
  }
  return is_clean(r);
}

static bool observe(scene *s, void *own, event now, report *r) {
  (void)own;
  if (now == WHILE_STEPPING) {
    start_pictures(&s->pictures, r);
    return scene_agrees(s, r);
  }
  if (brings_states(now) && !take_frames(s, r))
    return false;
  return (now != AT_END && now != AT_FAILURE) || encode_movies(s, r);
}

static bool is_wanted(const scene *s) { return s->context.output->movies.count > 0; }

const watcher movie_watcher = {
    .is_wanted = is_wanted, .start = start, .observe = observe, .limit_horizon = limit_horizon};
