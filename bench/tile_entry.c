// libconfig drops comments when it writes, and tells no columns when it reads. So the edit is tried
// at each bracket, and libconfig judges which of those changes the entry and nothing else.
#include "tile_entry.h"

#include <libconfig.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ENTRY_DEPTH = 3 }; // compute.tiles.KEY

typedef struct {
  unsigned depth; // how many parts of the entry's path the text has
  tile tile;
  char *rest; // all other settings, as libconfig writes them; NULL if it cannot read the text
} reading;

static config_setting_t *member_of(const config_setting_t *group, const char *name) {
  for (int n = 0; config_setting_is_group(group) && n < config_setting_length(group); n++) {
    config_setting_t *member = config_setting_get_elem(group, (unsigned)n);
    if (strcasecmp(config_setting_name(member), name) == 0)
      return member;
  }
  return NULL;
}

// Takes out the entry, and the groups that this leaves empty.
static void remove_entry(config_t *parsed, const char *key, reading *found) {
  const char *const path[ENTRY_DEPTH] = {"compute", "tiles", key};
  config_setting_t *last = config_root_setting(parsed);
  for (config_setting_t *next;
       found->depth < ENTRY_DEPTH && (next = member_of(last, path[found->depth])); found->depth++)
    last = next;
  if (found->depth == ENTRY_DEPTH)
    found->tile =
        (tile){config_setting_get_int_elem(last, 0), config_setting_get_int_elem(last, 1)};
  for (unsigned n = found->depth; n == ENTRY_DEPTH || (n > 0 && config_setting_length(last) == 0);
       n--) {
    config_setting_t *parent = config_setting_parent(last);
    config_setting_remove_elem(parent, (unsigned)config_setting_index(last));
    last = parent;
  }
}

static reading read_text(const char *text, const char *key) {
  reading found = {0};
  config_t parsed;
  config_init(&parsed);
  size_t size;
  FILE *out = config_read_string(&parsed, text) ? open_memstream(&found.rest, &size) : NULL;
  if (out) {
    remove_entry(&parsed, key, &found);
    config_write(&parsed, out);
    if (fclose(out) != 0) {
      free(found.rest);
      found.rest = NULL;
    }
  }
  config_destroy(&parsed);
  return found;
}

// Replaces the pair that opens at `at`, and the comment that an earlier sweep gave it.
static int replace_pair(char **edited, const char *text, const char *at, tile shape,
                        const char *comment) {
  const char *rest = at + strcspn(at, "])");
  rest += *rest != '\0';
  const char *line_end = rest + strcspn(rest, "\n"), *rate = strstr(rest, " Gcell/s on ");
  const bool is_ours = strncmp(rest, ";  # ", strlen(";  # ")) == 0 && rate && rate < line_end;
  return asprintf(edited, "%.*s[%d, %d]%s%s%s", (int)(at - text), text, shape.width, shape.height,
                  is_ours ? ";  # " : "", is_ours ? comment : "", is_ours ? line_end : rest);
}

// Puts the entry at `at`, within those of its groups that the text lacks.
static int insert_entry(char **edited, const char *text, const char *at, unsigned depth,
                        const char *key, tile shape, const char *comment) {
  static const char *const opening[] = {"compute = {\n  tiles = {\n", "\n  tiles = {\n", "\n"};
  static const char *const closing[] = {"\n  };\n};", "\n  };", ""};
  return asprintf(edited, "%.*s%s    %s = [%d, %d];  # %s%s%s%s", (int)(at - text), text,
                  opening[depth], key, shape.width, shape.height, comment, closing[depth],
                  *at == '\n' ? "" : "\n", at);
}

char *with_tile_entry(const char *text, const char *key, tile shape, const char *comment) {
  const reading before = read_text(text, key);
  const char *brackets = before.depth == ENTRY_DEPTH ? "[(" : before.depth > 0 ? "{" : "";
  const bool is_set = before.tile.width == shape.width && before.tile.height == shape.height;
  char *kept = is_set ? strdup(text) : NULL;
  for (const char *at = text; before.rest && !is_set && !kept; at++) {
    at += strcspn(at, brackets);
    if (!*at && before.depth > 0)
      break;
    char *edited;
    if ((before.depth >= ENTRY_DEPTH ? replace_pair(&edited, text, at, shape, comment)
                                     : insert_entry(&edited, text, *at ? at + 1 : at, before.depth,
                                                    key, shape, comment)) < 0)
      break;
    const reading after = read_text(edited, key);
    if (after.rest && strcmp(after.rest, before.rest) == 0 && after.tile.width == shape.width &&
        after.tile.height == shape.height)
      kept = edited;
    else
      free(edited);
    free(after.rest);
    if (!*at)
      break;
  }
  free(before.rest);
  return kept;
}
