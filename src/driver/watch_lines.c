#include "watch_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "physics/power.h"
#include "schedules.h"
#include "state/point_sampler.h"
#include "tables.h"

typedef struct line_watch {
  point_sampler sampler; // all the points for one quantity, and then for the next
  table *tables;         // one for each quantity
  double *values;        // of the sampler, after room for a time
} line_watch;

static double length_of(const line_settings *line) {
  return hypotenuse(line->to[0] - line->from[0], line->to[1] - line->from[1]);
}

static double share_of_way(const line_settings *line, int point) {
  return point / fmax(1, (double)line->points - 1);
}

static void print_header(const void *subject, FILE *out) {
  const line_settings *line = subject;
  fputs("time", out);
  for (int n = 0; n < line->points; n++)
    fprintf(out, ",%.17g", share_of_way(line, n) * length_of(line));
}

static bool open_line(flowinit_run *run, const line_settings *line, line_watch *w, report *r) {
  const int count = (int)line->points * line->show.count;
  sample_point *points = allocate_or_fail(r, (size_t)count, sizeof *points);
  w->tables = allocate_or_fail(r, (size_t)line->show.count, sizeof *w->tables);
  w->values = allocate_or_fail(r, 1 + (size_t)count, sizeof *w->values);
  for (int n = 0; n < count && points; n++) {
    const double share = share_of_way(line, n % (int)line->points);
    points[n] = (sample_point){line->from[0] + share * (line->to[0] - line->from[0]),
                               line->from[1] + share * (line->to[1] - line->from[1]),
                               line->show.items[n / line->points].code};
  }
  if (all_agree(&run->ranks, r))
    open_sampler(&w->sampler, &run->state, &run->config.problem, points, count, 1, r);
  free(points);
  double last;
  for (int n = 0; n < line->show.count && is_clean(r); n++)
    open_run_table(run, &w->tables[n], part_for_line(line, n).text, print_header, line,
                   run->state.time, &last, r);
  return is_clean(r);
}

static void close_lines(flowinit_run *run) {
  for (int n = 0; run->lines && n < run->config.output.lines.count; n++) {
    line_watch *w = &run->lines[n];
    for (int shown = 0; w->tables && shown < run->config.output.lines.items[n].show.count; shown++)
      close_table(&w->tables[shown]);
    close_sampler(&w->sampler, &run->state);
    free(w->tables);
    free(w->values);
  }
  free(run->lines);
  run->lines = NULL;
}

static bool start(flowinit_run *run, report *r) {
  const int count = run->config.output.lines.count;
  run->lines = allocate_or_fail(r, (size_t)count, sizeof *run->lines);
  for (int n = 0; n < count && all_agree(&run->ranks, r); n++)
    open_line(run, &run->config.output.lines.items[n], &run->lines[n], r);
  return is_clean(r) && begin_schedules(run, r);
}

static void limit_horizon(const flowinit_run *run, horizon *ahead) {
  for (int n = 0; n < run->config.output.lines.count; n++)
    ahead->pause_at = fmin(ahead->pause_at, next_frame_time(line_schedule(run, n)));
}

static bool take_rows(flowinit_run *run, const line_settings *line, line_watch *w, report *r) {
  if (!sample_state(&w->sampler, &run->state, r))
    return false;
  interpolate_samples(&w->sampler, 0, w->values + 1);
  for (int n = 0; n < line->show.count; n++) {
    double *row = w->values + n * line->points; // its time replaces a value that has been written
    *row = run->state.time;
    add_row(&w->tables[n], row, 1 + (size_t)line->points);
  }
  return true;
}

// From the table, which also has the rows from before a restart.
static void draw_diagram(const config *c, const line_settings *line, int shown, const table *t,
                         report *r) {
  const size_t points = (size_t)line->points;
  size_t frames;
  double *values = read_table(t, 1 + points, &frames, r);
  double *times = allocate_or_fail(r, frames, sizeof *times);
  for (size_t n = 0; n < frames && is_clean(r); n++) {
    times[n] = values[n * (1 + points)];
    memmove(&values[n * points], &values[n * (1 + points) + 1], points * sizeof *values);
  }
  file_name name;
  name_file(&name, &c->output.prefix, FILE_DIAGRAM, 0, part_for_line(line, shown).text);
  const xt_diagram diagram = {
      line->show.items[shown].name, values, times, (int)points, (int)frames, length_of(line)};
  if (is_clean(r) && frames > 0)
    plot_xt_diagram(&diagram, &name, r);
  free(times);
  free(values);
}

static bool observe_line(flowinit_run *run, int n, occasion now, report *r) {
  const line_settings *line = &run->config.output.lines.items[n];
  line_watch *w = &run->lines[n];
  for (frame_schedule *s = line_schedule(run, n); brings_states(now) && is_frame_due(run, s);
       s->next++)
    if (!take_rows(run, line, w, r))
      return false;
  const bool draws = (now == AT_END || now == AT_FAILURE) && run->ranks.rank == 0;
  for (int shown = 0; shown < line->show.count; shown++) {
    if (settle_table(run, &w->tables[shown], now, r) && draws)
      draw_diagram(&run->config, line, shown, &w->tables[shown], r);
  }
  return all_agree(&run->ranks, r);
}

static bool observe(flowinit_run *run, occasion now, report *r) {
  const int count = run->config.output.lines.count;
  if (count == 0 || now == WHILE_STEPPING || now == AT_STOP)
    return true;
  bool good = now != AT_START || run->lines || start(run, r);
  for (int n = 0; n < count && good; n++)
    good = observe_line(run, n, now, r);
  return good;
}

const watcher line_watcher = {limit_horizon, NULL, NULL, close_lines, observe};
