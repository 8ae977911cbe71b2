// Reading a config: lex and parse each source, merge them, read the values, resolve them.
#include "config.h"

#include <stdlib.h>

#include "merge.h"
#include "reader.h"

// On the heap, since a jump out of the pool may lose changes to local variables.
typedef struct workspace {
  memory_pool pool;
  diagnostics diagnostics;
  merger merger;
  reader reader;
  // A snapshot that only lends some keys may have a config that cannot be read, and then lends
  // none.
  report unreported;
  diagnostics of_lender;
  merger lender;
  char *loaded;
} workspace;

// What stands beside the sources. At most one of the last three is given.
typedef struct {
  void (*interpret)(reader *);
  const char *beneath;        // a stored config, whole
  const char *of_restart;     // one that lends the keys that a restart keeps
  stored_config_loader *load; // finds that of initial.file
} reading;

static void interpret_all(reader *r) {
  read_all_sections(r);
  resolve_config(r);
  r->config->is_resolved = r->diagnostics->count == 0;
}

static void interpret_output_names(reader *r) {
  read_name_section(r);
  config_setting_t *directory = config_lookup(r->merged, "output.directory");
  const char *given = directory ? config_setting_get_string(directory) : NULL;
  r->config->output.prefix.directory =
      given ? pool_format(r->pool, "%s", with_home(r->diagnostics, origin_of(directory), given))
            : NULL;
}

static void interpret_run_names(reader *r) {
  interpret_output_names(r);
  resolve_name(r);
}

// On a restart, what initial.file lent is in the run's own snapshot, while that file may be gone.
static void borrow_keys(workspace *w, reader *r, reading how) {
  const char *file = NULL;
  const bool has_file = config_lookup_string(r->merged, "initial.file", &file);
  w->loaded = has_file && how.load ? how.load(path_of_initial_file(r, file)) : NULL;
  const char *stored = w->loaded ? w->loaded : how.of_restart;
  if (!stored || !merge_stored_config(&w->lender, stored))
    return;
  if (how.of_restart)
    keep_choices_of_run(&w->merger, &w->lender);
  if (has_file)
    take_grid_and_gases(&w->merger, &w->lender);
}

static workspace *new_workspace(report *problems) {
  workspace *w = allocate_or_fail(problems, 1, sizeof *w);
  if (!w)
    return NULL;
  w->pool.report = problems;
  w->diagnostics = (diagnostics){.pool = &w->pool, .report = problems};
  return w;
}

static bool read_again(config *c, const workspace *sources, member_reading member,
                       report *problems) {
  *c = (config){0};
  workspace *w = new_workspace(problems);
  if (!w)
    return false;
  if (setjmp(w->pool.out_of_memory) == 0)
    interpret_all(&(reader){c, &c->problem, &w->pool, &w->diagnostics, &sources->merger.merged,
                            sources->merger.first_file, member});
  c->pool = w->pool.allocations;
  free(w);
  return is_clean(problems);
}

bool read_with_constants(config *c, const config *first, const double *values, report *problems) {
  *c = (config){0};
  workspace *w = new_workspace(problems);
  if (!w)
    return false;
  *c = *first;
  c->sources = NULL;
  w->reader = first->sources->reader;
  w->reader.config = c;
  w->reader.problem = &c->problem;
  w->reader.pool = &w->pool;
  w->reader.diagnostics = &w->diagnostics;
  if (setjmp(w->pool.out_of_memory) == 0)
    compile_with_constants(&w->reader, values);
  c->pool = w->pool.allocations;
  free(w);
  return is_clean(problems);
}

// Replaces the config of a whole ensemble.
static void stand_for_all(config *all, config *one) {
  one->sources = all->sources;
  one->ensemble.boxes = all->ensemble.boxes;
  free_allocations(all->pool);
  *all = *one;
}

// The first member's own values may be at fault, which is no reason to refuse the others.
static bool find_readable_member(config *c, report *problems) {
  enum { MEMBERS_TRIED = 16 };
  for (int64_t n = 1; !is_clean(problems) && n < c->ensemble.count && n < MEMBERS_TRIED; n++) {
    config next;
    if (read_again(&next, c->sources, (member_reading){n}, &(report){0})) {
      stand_for_all(c, &next);
      problems->status = FLOWINIT_OK;
    } else {
      free_config(&next);
    }
  }
  return is_clean(problems);
}

bool read_member(config *c, const config *all, member_choice which, report *problems) {
  return read_again(c, all->sources,
                    (member_reading){which.number, which.values, which.takes_snapshots, true,
                                     all->ensemble.boxes},
                    problems);
}

bool read_with_boxes(config *all, fine_settings *boxes, report *problems) {
  config next;
  all->ensemble.boxes = boxes;
  if (read_again(&next, all->sources, (member_reading){all->member.number, .boxes = boxes},
                 problems))
    stand_for_all(all, &next);
  else
    free_config(&next);
  return is_clean(problems);
}

static bool read_with(reading how, config *c, const flowinit_source *sources, size_t count,
                      report *problems) {
  *c = (config){0};
  workspace *w = new_workspace(problems);
  if (!w)
    return false;
  w->of_lender = (diagnostics){.pool = &w->pool, .report = &w->unreported};
  open_merger(&w->merger, &w->diagnostics);
  open_merger(&w->lender, &w->of_lender);
  w->merger.skips_entries = how.interpret != interpret_all;
  if (setjmp(w->pool.out_of_memory) == 0) {
    if (how.beneath)
      merge_stored_config(&w->merger, how.beneath);
    const bool is_merged = merge_sources(&w->merger, sources, count);
    w->reader = (reader){.config = c,
                         .problem = &c->problem,
                         .pool = &w->pool,
                         .diagnostics = &w->diagnostics,
                         .merged = &w->merger.merged,
                         .first_file = w->merger.first_file};
    if (is_merged) {
      borrow_keys(w, &w->reader, how);
      how.interpret(&w->reader);
    }
  }
  close_merger(&w->lender);
  free(w->loaded);
  c->sources = w;
  return c->ensemble.is_given ? find_readable_member(c, problems) : is_clean(problems);
}

bool read_config(config *c, const char *stored, const flowinit_source *sources, size_t count,
                 report *problems) {
  return read_with((reading){interpret_all, .beneath = stored}, c, sources, count, problems);
}

bool read_fresh_config(config *c, stored_config_loader *load, const flowinit_source *sources,
                       size_t count, report *problems) {
  return read_with((reading){interpret_all, .load = load}, c, sources, count, problems);
}

bool read_restart_config(config *c, const char *stored, const flowinit_source *sources,
                         size_t count, report *problems) {
  return read_with((reading){interpret_all, .of_restart = stored}, c, sources, count, problems);
}

bool read_output_names(config *c, const flowinit_source *sources, size_t count, report *problems) {
  return read_with((reading){interpret_output_names}, c, sources, count, problems);
}

bool read_run_names(config *c, const flowinit_source *sources, size_t count, report *problems) {
  return read_with((reading){interpret_run_names}, c, sources, count, problems);
}

static void look_for_ensemble(reader *r) {
  r->config->ensemble.count = config_lookup(r->merged, "ensemble") != NULL;
}

bool names_ensemble(const flowinit_source *sources, size_t count) {
  config c;
  read_with((reading){look_for_ensemble}, &c, sources, count, &(report){0});
  const bool is_named = c.ensemble.count > 0;
  free_config(&c);
  return is_named;
}

void free_config(config *c) {
  if (c->sources) {
    close_merger(&c->sources->merger);
    free_allocations(c->sources->pool.allocations);
  }
  free(c->sources);
  free(c->ensemble.boxes);
  free_allocations(c->pool);
  *c = (config){0};
}
