#include "merge.h"

#include <string.h>

#include "override.h"
#include "repairs.h"
#include "syntax_error.h"

static void merge_members(merger *m, const repaired_text *text, config_setting_t *into,
                          const config_setting_t *from) {
  for (int n = 0; n < config_setting_length(from); n++) {
    const config_setting_t *given = config_setting_get_elem(from, (unsigned)n);
    const int type = config_setting_type(given);
    origin *at = token_on_line(text, config_setting_source_line(given))->origin;
    const char *name = config_setting_is_group(from) ? key_name(m->diagnostics->pool, given) : NULL;
    if (name && strchr(name, '*')) {
      complain(m->diagnostics, at, "%.100s is no key: " NAME_RULE, name);
      continue;
    }
    config_setting_t *setting = name ? config_setting_get_member(into, name) : NULL;
    if (setting && origin_of(setting)->source == text->source) {
      complain(m->diagnostics, at, "%.100s is given twice; the first is at %s", name,
               place_of(m->diagnostics, origin_of(setting)));
      continue;
    }
    at->overrides |= setting != NULL && type != CONFIG_TYPE_GROUP;
    if (setting && !(type == CONFIG_TYPE_GROUP && config_setting_is_group(setting))) {
      config_setting_remove(into, name);
      setting = NULL;
    }
    setting = setting ? setting : config_setting_add(into, name, type);
    if (!setting) {
      complain(m->diagnostics, at, "libconfig refuses this setting");
      continue;
    }
    config_setting_set_hook(setting, at);
    if (type == CONFIG_TYPE_FLOAT)
      config_setting_set_float(setting, config_setting_get_float(given));
    else if (type == CONFIG_TYPE_STRING)
      config_setting_set_string(setting, config_setting_get_string(given));
    else
      merge_members(m, text, setting, given);
  }
}

static void merge_source(merger *m, flowinit_source_kind kind, const char *label,
                         const char *given) {
  diagnostics *d = m->diagnostics;
  repaired_text text = {
      .diagnostics = d, .source = m->source_count++, .bytes_read = &m->bytes_read};
  bool good = kind == FLOWINIT_FILE   ? repair_file(&text, given)
              : kind == FLOWINIT_TEXT ? repair_string(&text, label, given)
                                      : repair_override(&text, given);
  config_destroy(&m->parsed);
  config_init(&m->parsed);
  // Where the repairs gave up, the cause may be a mistake in the text before.
  if (!config_read_string(&m->parsed, joined_tokens(&text)) &&
      (good || (size_t)config_error_line(&m->parsed) <= text.count))
    good = explain_syntax_error(&text, &m->parsed);
  if (good)
    merge_members(m, &text, config_root_setting(&m->merged), config_root_setting(&m->parsed));
  m->incomplete |= !good;
}

bool merge_sources(merger *m, const char *stored, const flowinit_source *sources, size_t count) {
  if (stored)
    merge_source(m, FLOWINIT_TEXT, "(the snapshot's config)", stored);
  for (const flowinit_source *s = sources; s < sources + count; s++) {
    if (s->kind == FLOWINIT_FILE && !m->first_file)
      m->first_file = s->text;
    if (s->kind == FLOWINIT_FILE || s->kind == FLOWINIT_TEXT || s->kind == FLOWINIT_OVERRIDE)
      merge_source(m, s->kind, "(config text)", s->text);
  }
  return !m->incomplete;
}

void open_merger(merger *m, diagnostics *d) {
  *m = (merger){.diagnostics = d};
  config_init(&m->parsed);
  config_init(&m->merged);
}

void close_merger(merger *m) {
  config_destroy(&m->parsed);
  config_destroy(&m->merged);
}
