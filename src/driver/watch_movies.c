#include "watch_movies.h"

#include <math.h>
#include <unistd.h>

#include "output/ffmpeg.h"
#include "schedules.h"
#include "summarize.h"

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

static void encode_or_warn(flowinit_run *run, int n) {
  const config *c = &run->config;
  report why_not = {0};
  if (run->ranks.rank == 0)
    encode_movie(c, &c->output.movies.items[n], movie_schedule(run, n)->next, &run->progress,
                 &why_not);
  if (!all_agree(&run->ranks, &why_not))
    add_warning(run, why_not.message);
}

static bool encode_movies(flowinit_run *run, report *r) {
  const config *c = &run->config;
  flush_pictures(&run->pictures, &run->progress, r);
  if (!all_agree(&run->ranks, r))
    return false;
  for (int n = 0; n < c->output.movies.count; n++) {
    encode_or_warn(run, n);
    if (run->ranks.rank == 0)
      check_was_shown(&c->output.movies.items[n], movie_schedule(run, n)->range, r);
  }
  return all_agree(&run->ranks, r);
}

static bool lacks_mp4(const flowinit_run *run, int n) {
  file_name video;
  name_file(&video, &run->config.output.prefix, FILE_MOVIE, 0,
            run->config.output.movies.items[n].name);
  // From any other snapshot than the newest, the movie would be cut short, or another run's.
  bool lacks = run->ranks.rank == 0 && is_same_file(run->restart.path, run->snapshots.last_path) &&
               access(video.final, F_OK) != 0;
  share_from_first(&run->ranks, &lacks, sizeof lacks);
  return lacks;
}

bool make_missing_movies(flowinit_run *run) {
  report *r = &run->report;
  for (int n = 0; n < run->config.output.movies.count && is_clean(r); n++) {
    if (!lacks_mp4(run, n) || !begin_schedules(run, r))
      continue;
    folder_lock lock = {0};
    if (run->ranks.rank == 0)
      lock_folder(&lock, &run->config, 0, r);
    if (all_agree(&run->ranks, r))
      encode_or_warn(run, n);
    unlock_folder(&lock);
  }
  return is_clean(r);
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
