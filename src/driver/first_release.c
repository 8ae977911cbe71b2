#include "first_release.h"

#include <stdlib.h>
#include <string.h>

#include "physics/regions.h"

static bool had_no_y_range(const char *path) {
  static const char *const names[] = {"blast_waves.cfg", "implosion.cfg",   "kelvin_helmholtz.cfg",
                                      "lax.cfg",         "quadrants12.cfg", "quadrants3.cfg",
                                      "quadrants6.cfg",  "shu_osher.cfg",   "sod.cfg",
                                      "sod_oblique.cfg", "toro2.cfg",       "toro3.cfg",
                                      "toro4.cfg",       "toro5.cfg"};
  for (int n = 0; n < LENGTH_OF(names); n++)
    if (strcmp(basename(path), names[n]) == 0)
      return true;
  return false;
}

static bool left_y_to_its_default(const flowinit_source *sources, size_t count) {
  bool is_shipped = false;
  for (size_t n = 0; n < count; n++) {
    if (sources[n].kind == FLOWINIT_OVERRIDE && strcasestr(sources[n].text, "grid.y"))
      return false;
    is_shipped |= sources[n].kind == FLOWINIT_FILE && had_no_y_range(sources[n].text);
  }
  return is_shipped;
}

bool keep_first_release_domain(config *c, restart_point *restart, const flowinit_source *sources,
                               size_t count, report *r) {
  const snapshot_header *h = &restart->header;
  const double default_top = (h->x[1] - h->x[0]) * ((double)h->ny / (double)h->nx);
  if (!is_from_first_release(h) || has_same_domain(h, c) || h->nx != c->grid.nx ||
      h->ny != c->grid.ny || h->y[0] != 0 || h->y[1] != default_top ||
      !left_y_to_its_default(sources, count))
    return true;
  flowinit_source *more = allocate_or_fail(r, count + 1, sizeof *more);
  if (!more)
    return false;
  char assignment[64];
  snprintf(assignment, sizeof assignment, "grid.y=[0, %.17g]", default_top);
  memcpy(more, sources, count * sizeof *more);
  more[count] = (flowinit_source){FLOWINIT_OVERRIDE, assignment};
  free_config(c);
  read_config(c, NULL, more, count + 1, r);
  free(more);
  snprintf(restart->note, sizeof restart->note, "keeping the snapshot's domain, with %s",
           assignment);
  return is_clean(r);
}

static point_states regions_at(const config *c, int i, int j) {
  points at = {.i = i, .j = j};
  point_states state;
  move_to_sample(&c->mesh, 0, 1, &at);
  clear_states(&c->mixture, &state);
  for (int n = 0; n < c->initial.regions.compiled.count; n++)
    apply_region(&c->mixture, &c->program, c->initial.regions.compiled.first + n, &at, &state);
  return state;
}

static bool is_value_behind_shock(const config *c, const char *path) {
  static const char list[] = "initial.regions[";
  if (strncmp(path, list, strlen(list)) != 0)
    return false;
  char *rest;
  const long n = strtol(path + strlen(list), &rest, 10);
  return n < c->initial.regions.compiled.count &&
         c->initial.regions.items[n].value[SHOCK_MACH].text &&
         strncmp(rest, "].where", strlen("].where")) != 0;
}

bool spells_out_same_shocks(const config *before, const config *now, const char *changed) {
  enum { LATTICE = 64 };
  bool same = true;
  for (const char *path = changed; path && same;
       path = strchr(path, ' ') ? strchr(path, ' ') + 1 : NULL)
    same = is_value_behind_shock(now, path);
  for (int n = 0; n < LATTICE * LATTICE && same; n++) {
    const int i = (int)((int64_t)(n % LATTICE) * now->mesh.nx / LATTICE),
              j = (int)((int64_t)(n / LATTICE) * now->mesh.ny / LATTICE);
    const point_states a = regions_at(before, i, j), b = regions_at(now, i, j);
    for (int v = 0; v < STATE_SIZE; v++)
      same &= fabs(a.value[0][v] - b.value[0][v]) <= 1e-6 * fabs(a.value[0][v]);
  }
  return same;
}
