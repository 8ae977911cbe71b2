#include "override.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "keys.h"

static char *lower_case_name(memory_pool *pool, const char *text) {
  int length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '-')
    length++;
  char *name = pool_format(pool, "%.*s", length, text);
  for (char *letter = name; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  return name;
}

// `k` is NULL for a constant, or for an unknown key.
static const char *spelled_for(memory_pool *pool, const key *k, const char *value) {
  const bool is_list = k && ((k->kind >= KEY_QUANTITIES && k->kind <= KEY_TILE) ||
                             (k->kind == KEY_IMAGES && *value != '{'));
  const bool is_scalar = !k || k->kind <= KEY_FORMULA;
  if (is_list && *value != '[' && *value != '(')
    return pool_format(pool, "[%s]", value);
  if (is_scalar && *value != '"' && *value != '\'' &&
      ((k && k->kind == KEY_TEXT) || !is_number(pool, value)))
    return quoted(pool, value);
  return value;
}

// Moves past "[n]" and returns n, or else returns UNSET.
static long take_index(const char **at) {
  if (**at != '[' || !isdigit((unsigned char)(*at)[1]))
    return UNSET;
  char *end;
  const long index = strtol(*at + 1, &end, 10);
  if (*end != ']')
    return UNSET;
  *at = end + 1;
  return index;
}

bool repair_override(repaired_text *out, const char *assignment) {
  memory_pool *pool = out->diagnostics->pool;
  const origin whole = {.file = pool_format(pool, "--set %.200s", assignment)};
  const char *at = assignment + strspn(assignment, " "), *opening = "", *closing = "";
  const key *members = config_keys;
  key_step *steps = pool_allocate(pool, (MAX_NESTING + 1) * sizeof *steps);
  out->is_override = true;
  out->steps = steps;
  for (int depth = 0; depth <= MAX_NESTING; depth++, at++) {
    const char *name = lower_case_name(pool, at);
    const char *typed = pool_format(pool, "%.*s", (int)strlen(name), at);
    at += strlen(name);
    const long index = take_index(&at);
    at += strspn(at, " ");
    if (!*name || (*at != '.' && *at != '='))
      break;
    const key *k = find_key(members, name);
    const bool is_unknown = members && !k; // which the reader reports, with a suggestion
    if (index != UNSET && !is_unknown && !is_list_of_groups(k))
      return complain(out->diagnostics, &whole,
                      "%.100s is no list of groups, so it takes no [n]; give its whole value",
                      name);
    steps[depth] = (key_step){is_unknown ? UNSET : index, *at == '='};
    if (*at == '=') {
      const char *value = spelled_for(pool, k, at + 1 + strspn(at + 1, " "));
      return repair_string(out, whole.file,
                           pool_format(pool, "%s%s=%s\n%s", opening, typed, value, closing));
    }
    members = k ? k->members : NULL;
    opening = pool_format(pool, "%s%s={", opening, typed);
    closing = pool_format(pool, "%s}", closing);
  }
  return complain(out->diagnostics, &whole,
                  "expected KEY=VALUE, as in grid.nx=256 or initial.regions[0].density=2");
}
