// Joins a movie's frames into an MP4, with the ffmpeg on the PATH.
#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pictures.h"

// Those that browsers can play, the best first. Left to choose, an ffmpeg without libx264 takes
// MPEG-4 part 2, which they cannot. Each is tried, since one that ffmpeg lists may be a stub.
typedef struct {
  const char *name, *options[4];
} encoder;

static const encoder encoders[] = {{"libx264", {"-preset", "superfast", "-crf", "20"}},
                                   {"libopenh264", {"-rc_mode", "quality", "-b:v", "20M"}},
                                   {"libvpx-vp9", {"-cpu-used", "5", "-crf", "24"}}};

// With "./" in front, ffmpeg cannot take a path for an option or a URL.
static const char *start_of(const char *path) { return *path == '/' ? "" : "./"; }

// The frames' names in ffmpeg's notation, from that of any one of them.
static void make_pattern(const char *frame, char pattern[2 * PATH_MAX]) {
  pattern = stpcpy(pattern, start_of(frame));
  for (const char *end = strrchr(frame, '_'); frame < end; frame++) {
    if (*frame == '%')
      *pattern++ = '%';
    *pattern++ = *frame;
  }
  memcpy(pattern, "_%06d.png", sizeof "_%06d.png");
}

// Its output and errors go to `out`. Returns 0, or an errno.
static int spawn(const char *const *words, int out, pid_t *child) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error)
    return error;
  error = posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  error = error ? error : posix_spawn_file_actions_adddup2(&actions, out, STDERR_FILENO);
  error =
      error ? error : posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Tells in `gave_up` whether it ran and failed of itself, and not for a signal.
static bool run_ffmpeg(const char *const *words, bool *gave_up, report *r) {
  enum { AFTER_A_SIGNAL = 255 }; // ffmpeg's exit status
  FILE *log = tmpfile();
  pid_t child = 0;
  int status = 0, error = log ? spawn(words, fileno(log), &child) : errno;
  while (!error && waitpid(child, &status, 0) < 0)
    error = errno == EINTR ? 0 : errno;
  char said[300] = "";
  if (log && (fseek(log, 0, SEEK_SET) != 0 || !fgets(said, sizeof said, log)))
    *said = '\0';
  if (log)
    (void)fclose(log); // only read
  *gave_up = !error && status != 0 && WIFEXITED(status) && WEXITSTATUS(status) != AFTER_A_SIGNAL;
  if (error)
    return error == ENOENT ? fail(r, "ffmpeg was not found")
                           : fail(r, "cannot run ffmpeg: %s", strerror(error));
  return status == 0 ||
         fail(r, "ffmpeg failed%s%.*s", *said ? ": " : "", (int)strcspn(said, "\r\n"), said);
}

static bool join_frames(const file_name *frame, int first, int end, const file_name *video,
                        const encoder *e, bool *gave_up, report *r) {
  char pattern[2 * PATH_MAX], output[PATH_MAX + 2], start[16], count[16];
  make_pattern(frame->final, pattern);
  snprintf(output, sizeof output, "%s%s", start_of(video->temporary), video->temporary);
  snprintf(start, sizeof start, "%d", first);
  snprintf(count, sizeof count, "%d", end - first);
  // clang-format off
  const char *const words[] = {
      "ffmpeg", "-nostdin", "-v", "error", "-y",
      "-framerate", "25", "-start_number", start, "-i", pattern, "-frames:v", count,
      // Players want yuv420p, and that wants even sizes.
      "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-pix_fmt", "yuv420p",
      "-threads", "8", // fixed, since the bytes depend on it
      "-c:v", e->name, e->options[0], e->options[1], e->options[2], e->options[3],
      "-movflags", "+faststart", "-f", "mp4", output, NULL};
  // clang-format on
  return run_ffmpeg(words, gave_up, r);
}

bool encode_movie(const output_context *c, const picture_settings *movie, int end,
                  report *why_not) {
  file_name frame;
  int first = end;
  do
    frame = name_file(&c->output->prefix, FILE_FRAME, first - 1, movie->name);
  while (access(frame.final, F_OK) == 0 && --first > 0);
  if (first == end)
    return true;
  const file_name video = name_file(&c->output->prefix, FILE_MOVIE, 0, movie->name);
  report outcome = {0};
  bool gave_up;
  join_frames(&frame, first, end, &video, &encoders[0], &gave_up, &outcome);
  for (int n = 1; n < LENGTH_OF(encoders) && gave_up; n++)
    if (join_frames(&frame, first, end, &video, &encoders[n], &gave_up, &(report){0})) {
      tell(c->progress, "%s is encoded with %s, since %s did not work", video.final,
           encoders[n].name, encoders[0].name);
      outcome.status = FLOWINIT_OK;
    }
  if (gave_up)
    elaborate(&outcome, " (it needs %s, %s or %s)", encoders[0].name, encoders[1].name,
              encoders[2].name);
  if (is_clean(&outcome))
    sync_file(&video, &outcome);
  return publish_file(&video, &outcome) ||
         fail(why_not, "there is no %s, since %s; its %d frames are kept", video.final,
              outcome.message, end - first);
}
