// Parses each source with libconfig, and lays it over those before it, key by key.
#include <stdlib.h>

#include "reader.h"

static origin *parsed_origin(const reader *r, size_t clean_line) {
  return r->lines[clean_line < 1               ? 0
                  : clean_line > r->line_count ? r->line_count - 1
                                               : clean_line - 1];
}

// libconfig takes only names that start with a letter.
static bool is_usable_name(const char *name) { return *name >= 'a' && *name <= 'z'; }

static void merge_members(reader *r, config_setting_t *into, const config_setting_t *from) {
  for (int n = 0; n < config_setting_length(from); n++) {
    const config_setting_t *given = config_setting_get_elem(from, (unsigned)n);
    const int type = config_setting_type(given);
    origin *at = parsed_origin(r, config_setting_source_line(given));
    const char *name = config_setting_is_group(from) ? typed_name(given) : NULL;
    if (name && !is_usable_name(name)) {
      complain(r, at, "%.100s is no key: a name starts with a letter", name);
      continue;
    }
    config_setting_t *setting = name ? config_setting_get_member(into, name) : NULL;
    if (setting && origin_of(setting)->source == r->source) {
      complain(r, at, "%.100s is given twice; the first is at %s", name,
               place_of(r, origin_of(setting)));
      continue;
    }
    at->overrides |= setting != NULL && type != CONFIG_TYPE_GROUP;
    if (setting && !(type == CONFIG_TYPE_GROUP && config_setting_is_group(setting))) {
      config_setting_remove(into, name);
      setting = NULL;
    }
    setting = setting ? setting : config_setting_add(into, name, type);
    if (!setting) {
      complain(r, at, "libconfig refuses this setting");
      continue;
    }
    config_setting_set_hook(setting, at);
    if (type == CONFIG_TYPE_FLOAT)
      config_setting_set_float(setting, config_setting_get_float(given));
    else if (type == CONFIG_TYPE_STRING)
      config_setting_set_string(setting, config_setting_get_string(given));
    else
      merge_members(r, setting, given);
  }
}

static void merge_clean_text(reader *r, bool is_fit) {
  config_destroy(&r->parsed);
  config_init(&r->parsed);
  if (is_fit && !config_read_string(&r->parsed, r->clean_text))
    is_fit = complain(r, parsed_origin(r, (size_t)config_error_line(&r->parsed)),
                      "%s; look for a missing comma, = or quote", config_error_text(&r->parsed));
  if (is_fit)
    merge_members(r, config_root_setting(&r->merged), config_root_setting(&r->parsed));
  r->incomplete |= !is_fit;
  r->clean_length = r->line_count = 0;
  r->source++;
}

static void merge_sources(reader *r, const char *stored, const flowinit_source *sources,
                          size_t count) {
  if (stored)
    merge_clean_text(r, clean_string(r, "(the snapshot's config)", stored));
  for (const flowinit_source *s = sources; s < sources + count; s++) {
    if (s->kind == FLOWINIT_FILE) {
      r->first_file = r->first_file ? r->first_file : s->text;
      merge_clean_text(r, clean_file(r, s->text));
    } else if (s->kind == FLOWINIT_TEXT) {
      merge_clean_text(r, clean_string(r, "(config text)", s->text));
    } else if (s->kind == FLOWINIT_OVERRIDE) {
      merge_clean_text(r, clean_override(r, s->text));
    }
  }
}

static void interpret_all(reader *r) {
  read_all_values(r);
  resolve_config(r);
  r->config->is_resolved = is_clean(r->report);
}

static void interpret_output_names(reader *r) {
  read_section(r, "name");
  config_setting_t *directory = config_lookup(&r->merged, "output.directory");
  const char *given = directory ? config_setting_get_string(directory) : NULL;
  r->config->output.directory = given ? pool_format(r, "%s", given) : NULL;
}

static bool read_with(void (*interpret)(reader *), config *c, const char *stored,
                      const flowinit_source *sources, size_t count, report *problems) {
  *c = (config){0};
  reader *r = allocate_or_fail(problems, 1, sizeof *r);
  if (!r)
    return false;
  r->config = c;
  r->report = problems;
  config_init(&r->parsed);
  config_init(&r->merged);
  if (setjmp(r->out_of_memory) == 0) {
    merge_sources(r, stored, sources, count);
    if (!r->incomplete)
      interpret(r);
  }
  config_destroy(&r->parsed);
  config_destroy(&r->merged);
  free(r);
  return is_clean(problems);
}

bool read_config(config *c, const char *stored, const flowinit_source *sources, size_t count,
                 report *problems) {
  return read_with(interpret_all, c, stored, sources, count, problems);
}

bool read_output_names(config *c, const flowinit_source *sources, size_t count, report *problems) {
  return read_with(interpret_output_names, c, NULL, sources, count, problems);
}
