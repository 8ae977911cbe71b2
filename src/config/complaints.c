// Saying what is wrong with a config, where, and what may have been meant.
#include <stdarg.h>
#include <string.h>

#include "physics/grid.h"
#include "reader.h"

enum { SHOWN_LENGTH = 160, LONGEST_NAME = 64 };

const origin *origin_of(const config_setting_t *s) { return s ? config_setting_get_hook(s) : NULL; }

const char *place_of(reader *r, const origin *at) {
  return at->line > 0 ? pool_format(r, "%s:%d", at->file, at->line) : at->file;
}

bool complain(reader *r, const origin *at, const char *format, ...) {
  refuse(r->report, "%s", "");
  if (++r->complaints == MAX_COMPLAINTS + 1)
    elaborate(r->report, "\n(further mistakes are not shown)");
  if (r->complaints > MAX_COMPLAINTS)
    return false;
  char cause[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  elaborate(r->report, "%s%s%s%s", r->complaints > 1 ? "\n" : "", at ? place_of(r, at) : "",
            at ? ": " : "", cause);
  if (!at || at->line == 0)
    return false;
  const char *line = at->text + strspn(at->text, " \t");
  int length = (int)strcspn(line, "\r\n");
  if (length > SHOWN_LENGTH)
    for (length = SHOWN_LENGTH; length > 0 && (line[length] & 0xc0) == 0x80;)
      length--; // not in the middle of a character
  if (length > 0)
    elaborate(r->report, "\n%6d | %.*s", at->line, length, line);
  return false;
}

// Insertions, deletions, replacements and swaps of neighbours.
static int edit_distance(const char *a, const char *b) {
  const int rows = (int)strnlen(a, LONGEST_NAME), columns = (int)strnlen(b, LONGEST_NAME);
  int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
  for (int i = 0; i <= rows; i++)
    for (int j = 0; j <= columns; j++) {
      int best = i + j;
      if (i > 0 && j > 0)
        best = least_int(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                         least_int(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = least_int(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = best;
    }
  return cost[rows][columns];
}

void consider(suggestion *s, const char *candidate) {
  const bool contains = strlen(s->typed) > 2 && strstr(candidate, s->typed);
  const int distance = contains ? 1 : edit_distance(s->typed, candidate);
  if (!s->best || distance < s->distance) {
    s->best = candidate;
    s->distance = distance;
  }
}

bool is_close(const suggestion *s) {
  return s->best && 3 * s->distance <= (int)strlen(s->typed) + 1;
}

const char *did_you_mean(reader *r, const suggestion *s) {
  return !s->best
             ? ""
             : pool_format(r,
                           is_close(s) ? "; did you mean %s?" : "; the nearest in spelling is %s",
                           s->best);
}

// The full path of the first key called `name`.
static const char *home_of(reader *r, const key *members, const char *name) {
  if (find_key(members, name))
    return name;
  for (const key *k = members; k->name; k++) {
    const char *rest = k->kind == KEY_GROUP ? home_of(r, k->members, name) : NULL;
    if (rest)
      return pool_format(r, "%s.%s", k->name, rest);
  }
  return NULL;
}

bool complain_of_unknown_key(reader *r, const origin *at, const key *members, const char *group,
                             const char *name) {
  if (r->complaints > MAX_COMPLAINTS)
    return complain(r, at, "unknown key");
  suggestion nearest = {.typed = name};
  const char *hint = "; the keys here are";
  for (const key *k = members; k->name; k++) {
    consider(&nearest, k->name);
    hint = pool_format(r, "%s %s%s", hint, k->name, k[1].name ? "," : "");
  }
  const char *home = nearest.distance > 1 ? home_of(r, config_keys, name) : NULL;
  if (home)
    nearest = (suggestion){.typed = name, .best = home};
  return complain(r, at, "unknown key %s%s%.100s%s", group, *group ? "." : "", name,
                  is_close(&nearest) ? did_you_mean(r, &nearest) : hint);
}
