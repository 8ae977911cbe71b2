// How the config of a restart differs from its snapshot's.
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "keys.h"

enum { KEY_PATH_BYTES = 256 };

typedef struct {
  const config *before, *now;
  char *keys;
  size_t size;
  bool differs;
} comparison;

static void note_change(comparison *c, const char *path) {
  const size_t used = strlen(c->keys), room = c->size - used;
  const int length = snprintf(c->keys + used, room, "%s%s", c->differs ? ", " : "", path);
  if ((size_t)length >= room && c->size >= sizeof "...")
    memcpy(c->keys + c->size - sizeof "...", "...", sizeof "...");
  c->differs = true;
}

static bool is_same_number(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

static bool is_same_formula(const comparison *c, const formula *before, const formula *now) {
  bool same = before->code.count == now->code.count;
  for (int n = 0; same && n < now->code.count; n++) {
    const instruction a = c->before->problem.program.code[before->code.first + n];
    const instruction b = c->now->problem.program.code[now->code.first + n];
    same = a.op == b.op && a.operand == b.operand && is_same_number(a.constant, b.constant);
  }
  return same;
}

static bool is_same_path(const char *a, const char *b) {
  return strcmp(a, b) == 0 || is_same_file(a, b);
}

static bool are_same_points(const point_list *a, const point_list *b) {
  bool same = a->count == b->count;
  for (int n = 0; same && n < a->count; n++)
    same = a->items[n][0] == b->items[n][0] && a->items[n][1] == b->items[n][1];
  return same;
}

static bool are_same_numbers(const number_list *a, const number_list *b) {
  bool same = a->count == b->count;
  for (int n = 0; same && n < a->count; n++)
    same = a->items[n] == b->items[n];
  return same;
}

// Of a list of groups, only the kind and the length.
static bool is_same_value(const comparison *c, const key *k, const void *before, const void *now) {
  const double *a = before, *b = now;
  const region_list *old_list = before, *list = now;
  switch (k->kind) {
  case KEY_INTEGER: return *(const int64_t *)before == *(const int64_t *)now;
  case KEY_REAL: return is_same_number(*a, *b);
  case KEY_WORD: return *(const int *)before == *(const int *)now;
  case KEY_TEXT: return is_same_path(*(const char *const *)before, *(const char *const *)now);
  case KEY_FORMULA: return is_same_formula(c, before, now);
  case KEY_POINTS: return are_same_points(before, now);
  case KEY_NUMBERS: return are_same_numbers(before, now);
  case KEY_NAMED: return list_at(before).count == list_at(now).count;
  case KEY_POINT:
  case KEY_RANGE: return is_same_number(a[0], b[0]) && is_same_number(a[1], b[1]);
  case KEY_TILE: return memcmp(before, now, sizeof(tile)) == 0;
  case KEY_REGIONS:
  case KEY_SIDE:
    return old_list->kind == list->kind && old_list->compiled.count == list->compiled.count;
  default: return true; // a group, or a kind that no key of the start has
  }
}

static void compare_key(comparison *, const key *, const char *path, const void *before,
                        const void *now);

static void compare_members(comparison *c, const key *members, const char *group,
                            const char *before, const char *now) {
  for (const key *k = members; k->name; k++) {
    char path[KEY_PATH_BYTES];
    snprintf(path, sizeof path, "%.200s.%.50s", group,
             name_of_key(c->now, k) ? name_of_key(c->now, k) : k->name);
    compare_key(c, k, path, before + k->offset, now + k->offset);
  }
}

static void compare_regions(comparison *c, const key *k, const char *list,
                            const region_list *before, const region_list *now) {
  for (int n = 0; n < now->compiled.count; n++) {
    char path[KEY_PATH_BYTES];
    snprintf(path, sizeof path, "%.200s[%d]", list, n);
    compare_members(c, k->members, path, (const char *)&before->items[n],
                    (const char *)&now->items[n]);
  }
}

static void compare_named(comparison *c, const key *k, item_list before, item_list now) {
  for (size_t at = 0; at < (size_t)now.count * k->item_size; at += k->item_size)
    compare_members(c, k->members->members, label_at(now.items + at).key, before.items + at,
                    now.items + at);
}

static void compare_key(comparison *c, const key *k, const char *path, const void *before,
                        const void *now) {
  const bool had = has_value(c->before, k, before), has = has_value(c->now, k, now);
  if (had != has || (has && !is_same_value(c, k, before, now)))
    note_change(c, path);
  else if (has && k->kind == KEY_GROUP)
    compare_members(c, k->members, path, before, now);
  else if (has && k->kind == KEY_NAMED)
    compare_named(c, k, list_at(before), list_at(now));
  else if (has && k->members)
    compare_regions(c, k, path, before, now);
}

// The names end in NULL.
static bool compare_sections(comparison c, const char *const *names) {
  *c.keys = '\0';
  for (; *names; names++) {
    const key *k = find_key(config_keys, *names);
    compare_key(&c, k, k->name, (const char *)c.before + k->offset,
                (const char *)c.now + k->offset);
  }
  return c.differs;
}

bool list_changed_start(const config *before, const config *now, char *keys, size_t size) {
  return compare_sections((comparison){before, now, keys, size},
                          (const char *const[]){"initial", "filter", "bodies", NULL});
}

bool has_same_physics(const config *before, const config *now) {
  static const char *const sections[] = {"gas",     "gases",  "tracers",  "bodies", "gravity",
                                         "sources", "stream", "boundary", NULL};
  const problem *a = &before->problem, *b = &now->problem;
  char keys[8];
  return a->solver.scheme == b->solver.scheme && a->solver.flux == b->solver.flux &&
         a->solver.limiter == b->solver.limiter &&
         !compare_sections((comparison){before, now, keys, sizeof keys}, sections);
}

static bool is_same_code_of(const config *before, span old, const config *now, span code) {
  return is_same_formula(&(comparison){before, now}, &(formula){.code = old},
                         &(formula){.code = code});
}

bool changes_state_beyond(const config *before, const config *now, side which) {
  const problem *a = &before->problem, *b = &now->problem;
  if (!has_margin(a, which) || !has_state_beyond(b, which))
    return false;
  bool differs = !has_state_beyond(a, which);
  for (int v = 0; v < GIVEN_VALUES && !differs; v++)
    differs =
        !is_same_code_of(before, a->program.regions[a->boundary[which].compiled.first].value[v],
                         now, b->program.regions[b->boundary[which].compiled.first].value[v]);
  return differs;
}

bool had_same_map(const config *before, const config *now, int n) {
  const map_settings *map = &now->output.maps.items[n];
  for (int k = 0; k < before->output.maps.count; k++) {
    const map_settings *old = &before->output.maps.items[k];
    if (strcmp(old->name, map->name) == 0)
      return old->from == map->from &&
             is_same_formula(&(comparison){before, now}, &old->value[map->kind],
                             &map->value[map->kind]);
  }
  return false;
}

bool shows_same_quantities(const config *before, const config *now) {
  const quantity_list *old = &before->output.dataset.show, *shown = &now->output.dataset.show;
  bool same = old->count == shown->count;
  for (int n = 0; same && n < shown->count; n++)
    same = is_same_code_of(before, old->items[n].code, now, shown->items[n].code);
  return same;
}
