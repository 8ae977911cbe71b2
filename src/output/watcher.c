#include "watcher.h"

#include <stdlib.h>
#include <string.h>

typedef struct watch {
  const watcher *watcher;
  void *own;
  bool has_started;
} watch;

#define EACH_WATCH(w) for (watch * (w) = s->watches; (w)-s->watches < s->watch_count; (w)++)

bool open_scene(scene *s, const watcher *const *list, report *r) {
  size_t count = 0;
  while (list[count])
    count++;
  s->snapshots.context = s->pictures.context = &s->context;
  s->watches = allocate_or_fail(r, count, sizeof *s->watches);
  for (; s->watches && *list && is_clean(r); list++) {
    void *own = allocate_or_fail(r, (*list)->own_size, 1);
    if (own)
      s->watches[s->watch_count++] = (watch){*list, own};
  }
  return is_clean(r);
}

void free_scene(scene *s) {
  EACH_WATCH(w) { free(w->own); }
  free(s->watches);
  free(s->context.config_text);
}

void *own_state(const scene *s, const watcher *wanted) {
  const watch *w = s->watches;
  while (w->watcher != wanted)
    w++;
  return w->own;
}

static bool is_wanted(const scene *s, const watch *w) {
  return s->loop != NO_LOOP && (!w->watcher->is_wanted || w->watcher->is_wanted(s));
}

static void close_watch(scene *s, watch *w) {
  if (w->watcher->close && (w->has_started || !w->watcher->start))
    w->watcher->close(s, w->own);
  memset(w->own, 0, w->watcher->own_size);
  w->has_started = false;
}

horizon watchers_horizon(const scene *s) {
  horizon ahead = {s->end.time, INFINITY, MAX_BATCH};
  limit_steps(&ahead, s->end.step - s->state->step);
  EACH_WATCH(w) {
    if (w->watcher->limit_horizon && is_wanted(s, w))
      w->watcher->limit_horizon(s, w->own, &ahead);
  }
  return ahead;
}

static void after_step(void *given, const planes *p, const step_clock *clock, int64_t step) {
  scene *s = given;
  EACH_WATCH(w) {
    if (w->watcher->after_step && is_wanted(s, w))
      w->watcher->after_step(s, w->own, p, clock, step);
  }
}

static void meanwhile(void *given) {
  scene *s = given;
  show_watchers(s, WHILE_STEPPING, s->report);
}

batch_hooks watchers_hooks(scene *s) { return (batch_hooks){after_step, meanwhile, s}; }

static bool show_watch(scene *s, watch *w, event now, report *r) {
  if (!is_wanted(s, w)) {
    if (now == AT_START && w->watcher->writes_tables)
      close_watch(s, w);
    return true;
  }
  const bool starts = now == AT_START && w->watcher->start && !w->has_started;
  w->has_started |= starts;
  return (!starts || w->watcher->start(s, w->own, r)) && w->watcher->observe(s, w->own, now, r);
}

bool show_watchers(scene *s, event now, report *r) {
  EACH_WATCH(w) {
    report aside = {0}; // after a failure each watcher still saves what it can
    if (!show_watch(s, w, now, now == AT_FAILURE ? &aside : r) && now < AT_END)
      return false;
  }
  return is_clean(r);
}

bool end_loop(scene *s) {
  flush_pictures(&s->pictures, s->report);
  if (is_executing(s))
    flush_series(&s->snapshots, s->report);
  s->loop = NO_LOOP;
  return scene_agrees(s, s->report);
}

void close_watcher(scene *s, const watcher *which) {
  EACH_WATCH(w) {
    if (w->watcher == which)
      close_watch(s, w);
  }
}

void close_tables(scene *s) {
  EACH_WATCH(w) {
    if (w->watcher->writes_tables)
      close_watch(s, w);
  }
}

void close_output(scene *s) {
  close_picture_queue(&s->pictures, s->state);
  EACH_WATCH(w) {
    if (w->watcher->start || w->watcher->close)
      close_watch(s, w);
  }
  close_series(&s->snapshots);
  s->branch_point = s->restart && *s->restart->path ? NEVER : BEFORE_ALL;
}

void reset_scene(scene *s) {
  close_output(s);
  EACH_WATCH(w) { close_watch(s, w); }
  free_errors(&s->found.errors);
  s->found = (findings){0};
}

void add_warning(scene *s, const char *text) {
  char *all = s->found.warning;
  const size_t length = strlen(all);
  if (!strstr(all, text))
    snprintf(all + length, sizeof s->found.warning - length, "%s%s", length ? ". Also, " : "",
             text);
  tell(s->context.progress, "warning: %s", text);
}
