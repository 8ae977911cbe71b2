// The frames of output.dataset: steps land on their times, and each is written while the next steps
// run. A run on its own makes the file; a member is given the ensemble's.
#include <math.h>
#include <stdlib.h>

#include "output/watcher.h"
#include "state/quantities.h"

typedef struct {
  dataset_layout layout;
  dataset_file own_file;
  int64_t next, unwritten; // frames; the latter is UNSET unless `values` wait
  float *values;
} dataset_watch;

static bool is_wanted(const scene *s) { return s->context.output->dataset.is_given; }

// A restart goes on in its run's file, unless the frames have changed.
static void open_own_file(scene *s, dataset_watch *w, report *r) {
  const output_context *c = &s->context;
  const file_name name = name_file(&c->output->prefix, FILE_DATASET, 0, NULL);
  if ((!*s->restart->path || s->restart->has_same_dataset) &&
      open_dataset_file(&w->own_file, name.final, &w->layout, r)) {
    int64_t kept = w->next;
    while (kept > 0 && time_of_frame(&w->layout, kept - 1) > s->branch_point.time)
      kept--;
    erase_frames(&w->own_file, 0, kept, r);
    return;
  }
  if (w->next > 0)
    add_warning(s, "the data set starts anew here, so its earlier frames are NaN");
  if (is_clean(r) && create_dataset_file(&name, &w->layout, c->config_text, r) &&
      open_dataset_file(&w->own_file, name.temporary, &w->layout, r))
    erase_frames(&w->own_file, 0, 0, r);
  publish_file(&name, r);
  memcpy(w->own_file.path, name.final, sizeof name.final);
}

static bool start(scene *s, void *own, report *r) {
  dataset_watch *w = own;
  const dataset_settings *settings = &s->context.output->dataset;
  *w = (dataset_watch){{s->context.problem, settings, 1}, .unwritten = UNSET};
  const tile shape = shape_of_frame(&w->layout);
  while (w->next < settings->frames && !s->context.problem->solver.is_steady &&
         time_of_frame(&w->layout, w->next) < s->state->time)
    w->next++;
  w->values = allocate_or_fail(r, (size_t)shape.width * (size_t)shape.height,
                               (size_t)settings->show.count * sizeof *w->values);
  if (!s->member.dataset && is_first_rank(s) && is_clean(r))
    open_own_file(s, w, r);
  return scene_agrees(s, r);
}

static bool write_waiting(scene *s, dataset_watch *w, report *r) {
  const bool is_member = s->member.dataset != NULL;
  if (w->unwritten != UNSET && is_first_rank(s))
    s->member.has_lost_frame |=
        !write_frame(is_member ? s->member.dataset : &w->own_file, is_member ? s->member.number : 0,
                     w->unwritten, w->values, r);
  w->unwritten = UNSET;
  return scene_agrees(s, r);
}

static bool is_due(const scene *s, const dataset_watch *w) {
  return w->next < w->layout.settings->frames &&
         (s->context.problem->solver.is_steady
              ? s->found.settling.verdict == SETTLED
              : s->state->time >= time_of_frame(&w->layout, w->next));
}

static bool take_frame(scene *s, dataset_watch *w, report *r) {
  const quantity_list *show = &w->layout.settings->show;
  const tile shape = shape_of_frame(&w->layout);
  if (write_waiting(s, w, r) &&
      coarsen_quantities(s->state, show, block_of_dataset_cell(&w->layout), shape, w->values, r))
    w->unwritten = w->next++;
  return is_clean(r);
}

static void limit_horizon(const scene *s, const void *own, horizon *ahead) {
  const dataset_watch *w = own;
  if (w->next < w->layout.settings->frames && !s->context.problem->solver.is_steady)
    ahead->land_on = fmin(ahead->land_on, time_of_frame(&w->layout, w->next));
}

static bool observe(scene *s, void *own, event now, report *r) {
  dataset_watch *w = own;
  if (now == AT_START || now == AFTER_STEPS)
    return !is_due(s, w) || take_frame(s, w, r);
  if (now == AT_END && w->next < w->layout.settings->frames) {
    s->member.is_cut_short = true;
    add_warning(s, "it ended before the data set's last frame, which stays NaN");
  }
  return w->unwritten == UNSET || write_waiting(s, w, r);
}

// Every frame has been written by now, or its failure reported.
static void close_dataset(scene *s, void *own) {
  dataset_watch *w = own;
  (void)s;
  close_dataset_file(&w->own_file, &(report){0});
  free(w->values);
}

const watcher dataset_watcher = {
    sizeof(dataset_watch), true, is_wanted, start, observe, limit_horizon, .close = close_dataset};
