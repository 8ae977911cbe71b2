// Shows progress as a bar on a terminal and as lines in a log, and turns signals into requests.
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"

enum { BAR_WIDTH = 16 };

static atomic_int stop_signal, save_is_due;
static atomic_long stop_second;
static bool bar_is_showing;

// A second signal ends the program at once, unless it is only an echo of the first from a launcher.
static void on_signal(int number) {
  if (number == SIGUSR1) {
    save_is_due = true;
  } else if (!stop_signal) {
    stop_second = time(NULL);
    stop_signal = number;
  } else if (number == SIGINT && time(NULL) > stop_second + 1) {
    _exit(128 + number);
  }
}

bool catch_signals(void) {
  const struct sigaction noting = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  struct sigaction hangup;
  if (sigaction(SIGHUP, NULL, &hangup) != 0 ||
      (hangup.sa_handler != SIG_IGN && sigaction(SIGHUP, &noting, NULL) != 0)) // as nohup has it
    return false;
  // With these ignored, a file-size limit or a closed pipe is an error to report, not the end.
  return sigaction(SIGINT, &noting, NULL) == 0 && sigaction(SIGTERM, &noting, NULL) == 0 &&
         sigaction(SIGUSR1, &noting, NULL) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR &&
         signal(SIGPIPE, SIG_IGN) != SIG_ERR;
}

int stopping_signal(void) { return stop_signal; }

void end_progress_line(void) {
  if (bar_is_showing)
    fputs("\r\033[K", stderr);
  bar_is_showing = false;
}

static void print_progress(const flowinit_progress *p, bool on_terminal, double seconds_left) {
  end_progress_line();
  fprintf(stderr, "%s ", p->stage);
  if (p->detail) {
    if (strcmp(p->stage, "stepping") == 0)
      fprintf(stderr, "step %lld, ", (long long)p->step);
    fprintf(stderr, "%s%s", p->detail, on_terminal ? "" : "\n");
    bar_is_showing = on_terminal;
    return;
  }
  const int filled = (int)(p->done * BAR_WIDTH);
  if (on_terminal)
    fprintf(stderr, "[%-*.*s] ", BAR_WIDTH, filled, "################");
  fprintf(stderr, "%3.0f%%", 100 * p->done);
  const bool is_fast = p->cell_updates_per_second >= 1e9;
  if (strcmp(p->stage, "stepping") == 0)
    fprintf(stderr, " t=%.4g step %lld %.3g %ccell/s", p->time, (long long)p->step,
            p->cell_updates_per_second / (is_fast ? 1e9 : 1e6), is_fast ? 'G' : 'M');
  if (seconds_left < 1e8)
    fprintf(stderr, " %d:%02d left", (int)seconds_left / 60, (int)seconds_left % 60);
  fputs(on_terminal ? "" : "\n", stderr);
  bar_is_showing = on_terminal;
}

// Short phases show nothing. Snapshots between steps count as part of the stepping.
static void consider_showing(const flowinit_progress *p) {
  static const char *phase = "";
  static double began, shown;
  struct timespec clock;
  if (clock_gettime(CLOCK_MONOTONIC, &clock) != 0)
    return;
  const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
  if (strcmp(p->stage, "output") == 0 && strcmp(phase, "stepping") == 0)
    return;
  if (strcmp(p->stage, phase) != 0)
    began = shown = now;
  phase = p->stage;
  const bool on_terminal = isatty(STDERR_FILENO);
  const double pause = on_terminal ? 0.2 : now - began < 10 ? 2 : now - began < 300 ? 10 : 60;
  if (now - shown < pause)
    return;
  shown = now;
  print_progress(p, on_terminal, (now - began) * (1 - p->done) / p->done);
}

flowinit_request watch_run(const flowinit_progress *p, void *context) {
  const options *o = context;
  const bool warns_of_results =
      p->note && o->action != CHECK && strstr(p->note, "warning:") == p->note;
  if (p->note && (!o->quiet || warns_of_results)) {
    end_progress_line();
    fprintf(stderr, "flowinit: %s\n", p->note);
  }
  if (p->note)
    return FLOWINIT_GO_ON;
  if (!o->quiet)
    consider_showing(p);
  const bool saves = strcmp(p->stage, "stepping") == 0 && atomic_exchange(&save_is_due, false);
  return stop_signal ? FLOWINIT_STOP : saves ? FLOWINIT_SAVE : FLOWINIT_GO_ON;
}
