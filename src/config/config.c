// The stages of reading: repair and parse each source, merge them, read the values, resolve them.
#include "config.h"

#include <math.h>
#include <stdlib.h>

#include "merge.h"
#include "resolve.h"
#include "sections.h"
#include "source_file.h"

// On the heap, since a jump out of the pool may lose changes to local variables.
typedef struct {
  memory_pool pool;
  diagnostics diagnostics;
  merger merger;
} workspace;

static void interpret_all(reader *r) {
  read_all_sections(r);
  resolve_config(r);
  r->config->is_resolved = r->diagnostics->count == 0;
}

static void interpret_output_names(reader *r) {
  read_name_section(r);
  config_setting_t *directory = config_lookup(r->merged, "output.directory");
  const char *given = directory ? config_setting_get_string(directory) : NULL;
  r->config->output.directory =
      given ? pool_format(r->pool, "%s", with_home(r->diagnostics, origin_of(directory), given))
            : NULL;
}

static bool take_grid_from_file(reader *r, merger *m, grid_finder *find) {
  const char *file = NULL;
  config found = {0};
  const bool has_size = origin_at(r, "grid.nx") && origin_at(r, "grid.ny");
  if (!find || !config_lookup_string(r->merged, "initial.file", &file) ||
      !find(path_of_initial_file(r, file), &found))
    return true;
  double nx = (double)found.grid.nx, ny = (double)found.grid.ny, given = 0;
  if (config_lookup_float(r->merged, "grid.nx", &given) && ny > 1) // the cells keep their shape
    ny = fmax(1, round(ny * given / nx));
  else if (config_lookup_float(r->merged, "grid.ny", &given) && nx > 1)
    nx = fmax(1, round(nx * given / ny));
  const char *const names[] = {"nx", "ny", "x", "y", "geometry"};
  const double *x = found.grid.x, *y = found.grid.y;
  const char *const values[] = {
      pool_format(r->pool, "%.0f", nx), pool_format(r->pool, "%.0f", ny),
      pool_format(r->pool, "[%s, %s]", real_text(x[0]).text, real_text(x[1]).text),
      pool_format(r->pool, "[%s, %s]", real_text(y[0]).text, real_text(y[1]).text),
      found.grid.geometry == AXISYMMETRIC ? "\"axisymmetric\"" : "\"planar\""};
  const char *text = "";
  for (int n = has_size ? LENGTH_OF(names) - 1 : 0; n < LENGTH_OF(names); n++)
    if (!origin_of_member(r, "grid", names[n]))
      text = pool_format(r->pool, "%s %s = %s;", text, names[n], values[n]);
  return merge_text(m, "(the grid of initial.file)", pool_format(r->pool, "grid = {%s };", text));
}

static bool read_with(void (*interpret)(reader *), config *c, const char *stored, grid_finder *find,
                      const flowinit_source *sources, size_t count, report *problems) {
  *c = (config){0};
  workspace *w = allocate_or_fail(problems, 1, sizeof *w);
  if (!w)
    return false;
  w->pool.report = problems;
  w->diagnostics = (diagnostics){.pool = &w->pool, .report = problems};
  open_merger(&w->merger, &w->diagnostics);
  w->merger.skips_entries = interpret == interpret_output_names;
  if (setjmp(w->pool.out_of_memory) == 0) {
    const bool is_merged = merge_sources(&w->merger, stored, sources, count);
    reader r = {.config = c,
                .pool = &w->pool,
                .diagnostics = &w->diagnostics,
                .merged = &w->merger.merged,
                .first_file = w->merger.first_file};
    if (is_merged && take_grid_from_file(&r, &w->merger, find))
      interpret(&r);
  }
  close_merger(&w->merger);
  c->pool = w->pool.allocations;
  free(w);
  return is_clean(problems);
}

bool read_config(config *c, const char *stored, const flowinit_source *sources, size_t count,
                 report *problems) {
  return read_with(interpret_all, c, stored, NULL, sources, count, problems);
}

bool read_config_finding_grid(config *c, grid_finder *find, const flowinit_source *sources,
                              size_t count, report *problems) {
  return read_with(interpret_all, c, NULL, find, sources, count, problems);
}

bool read_output_names(config *c, const flowinit_source *sources, size_t count, report *problems) {
  return read_with(interpret_output_names, c, NULL, NULL, sources, count, problems);
}

void free_config(config *c) {
  free_allocations(c->pool);
  *c = (config){0};
}
