// Lines: quantities along a line at evenly spaced times, and at the end their x-t diagrams.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/power.h"
#include "state/point_sampler.h"
#include "table.h"

typedef struct {
  point_sampler sampler; // all the points for one quantity, and then for the next
  table *tables;         // one for each quantity
  double *values;        // of the sampler, after room for a time
} line_watch;

typedef struct {
  line_watch *lines;
} line_watches;

static frame_schedule *schedule_of(const scene *s, int line) {
  return &s->snapshots.schedules[s->context.output->movies.count + line];
}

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

static bool open_line(scene *s, const line_settings *line, line_watch *w, report *r) {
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
  if (scene_agrees(s, r))
    open_sampler(&w->sampler, s->state, s->context.problem, points, count, 1, r);
  free(points);
  double last;
  for (int n = 0; n < line->show.count && is_clean(r); n++)
    open_table(s, &w->tables[n], part_for_line(line, n).text, print_header, line,
               fmin(s->state->time, s->branch_point.time), &last, r);
  return is_clean(r);
}

static void close_lines(scene *s, void *own) {
  const line_watches *all = own;
  for (int n = 0; all->lines && n < s->context.output->lines.count; n++) {
    line_watch *w = &all->lines[n];
    for (int shown = 0; w->tables && shown < s->context.output->lines.items[n].show.count; shown++)
      close_table(&w->tables[shown]);
    close_sampler(&w->sampler, s->state);
    free(w->tables);
    free(w->values);
  }
  free(all->lines);
}

static bool start(scene *s, void *own, report *r) {
  line_watches *all = own;
  const int count = s->context.output->lines.count;
  all->lines = allocate_or_fail(r, (size_t)count, sizeof *all->lines);
  for (int n = 0; n < count && scene_agrees(s, r); n++)
    open_line(s, &s->context.output->lines.items[n], &all->lines[n], r);
  return is_clean(r) && begin_schedules(&s->snapshots, s->restart, s->state->time, r);
}

static void limit_horizon(const scene *s, const void *own, horizon *ahead) {
  (void)own;
  for (int n = 0; n < s->context.output->lines.count; n++)
    ahead->pause_at = fmin(ahead->pause_at, next_frame_time(schedule_of(s, n)));
}

static bool take_rows(scene *s, const line_settings *line, line_watch *w, report *r) {
  if (!sample_state(&w->sampler, s->state, r))
    return false;
  interpolate_samples(&w->sampler, 0, w->values + 1);
  for (int n = 0; n < line->show.count; n++) {
    double *row = w->values + n * line->points; // its time replaces a value that has been written
    *row = s->state->time;
    add_row(&w->tables[n], row, 1 + (size_t)line->points);
  }
  return true;
}

// From the table, which also has the rows from before a restart.
static void draw_diagram(const output_context *c, const line_settings *line, int shown,
                         const table *t, report *r) {
  const size_t points = (size_t)line->points;
  size_t frames;
  double *values = read_table(t, 1 + points, &frames, r);
  double *times = allocate_or_fail(r, frames, sizeof *times);
  for (size_t n = 0; n < frames && is_clean(r); n++) {
    times[n] = values[n * (1 + points)];
    memmove(&values[n * points], &values[n * (1 + points) + 1], points * sizeof *values);
  }
  const file_name name =
      name_file(&c->output->prefix, FILE_DIAGRAM, 0, part_for_line(line, shown).text);
  const xt_diagram diagram = {
      line->show.items[shown].name, values, times, (int)points, (int)frames, length_of(line)};
  if (is_clean(r) && frames > 0)
    plot_xt_diagram(&diagram, &name, r);
  free(times);
  free(values);
}

static bool observe_line(scene *s, line_watch *w, int n, event now, report *r) {
  const line_settings *line = &s->context.output->lines.items[n];
  for (frame_schedule *due = schedule_of(s, n);
       brings_states(now) && is_frame_due(due, s->state->time); due->next++)
    if (!take_rows(s, line, w, r))
      return false;
  const bool draws = (now == AT_END || now == AT_FAILURE) && is_first_rank(s);
  for (int shown = 0; shown < line->show.count; shown++) {
    if (settle_table(s, &w->tables[shown], now, r) && draws)
      draw_diagram(&s->context, line, shown, &w->tables[shown], r);
  }
  return scene_agrees(s, r);
}

static bool observe(scene *s, void *own, event now, report *r) {
  const line_watches *all = own;
  if (now == WHILE_STEPPING || now == AT_STOP)
    return true;
  for (int n = 0; n < s->context.output->lines.count; n++)
    if (!observe_line(s, &all->lines[n], n, now, r))
      return false;
  return true;
}

static bool is_wanted(const scene *s) { return s->context.output->lines.count > 0; }

const watcher line_watcher = {sizeof(line_watches), true, is_wanted, start, observe, limit_horizon,
                              .close = close_lines};
