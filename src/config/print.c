// The resolved config as a config file, and the reference of keys.
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "keys.h"
#include "syntax/spelling.h"

static void print_group(const config *, const key *members, const char *base, int indent, FILE *);

static int word_of_side(const region_list *list) {
  return list->is_plain_stream ? SIDE_OPEN : list->kind;
}

static void print_regions(const config *c, const key *k, const region_list *list, int indent,
                          FILE *out) {
  fprintf(out, "(\n");
  for (int n = 0; n < list->compiled.count; n++) {
    fprintf(out, "%*s{\n", indent + 2, "");
    print_group(c, k->members, (const char *)&list->items[n], indent + 4, out);
    fprintf(out, "%*s}%s\n", indent + 2, "", n + 1 < list->compiled.count ? "," : "");
  }
  fprintf(out, "%*s)", indent, "");
}

static void print_items(const config *c, const key *k, item_list list, int indent, FILE *out) {
  const bool is_named = k->kind == KEY_NAMED;
  fputs(is_named ? "{" : "(", out);
  for (int n = 0; n < list.count; n++) {
    const char *item = list.items + (size_t)n * k->item_size;
    fprintf(out, "%s\n%*s", n > 0 && !is_named ? "," : "", indent + 2, "");
    if (k->kind == KEY_IMAGES && is_bare_image((const void *)item)) {
      fprintf(out, "\"%s\"", label_at(item).name);
      continue;
    }
    if (is_named)
      fprintf(out, "%s = ", label_at(item).name);
    fprintf(out, "{\n");
    print_group(c, is_named ? k->members->members : k->members, item, indent + 4, out);
    fprintf(out, "%*s}%s", indent + 2, "", is_named ? ";" : "");
  }
  if (list.count > 0)
    fprintf(out, "\n%*s", indent, "");
  fputs(is_named ? "}" : ")", out);
}

static void print_quantities(const quantity_list *list, FILE *out) {
  fputc('[', out);
  for (int n = 0; n < list->count; n++)
    fprintf(out, "%s\"%s\"", n > 0 ? ", " : "", list->items[n].name);
  fputc(']', out);
}

static void print_numbers(const double *numbers, int count, FILE *out) {
  for (int n = 0; n < count; n++)
    fprintf(out, "%s%s", n > 0 ? ", " : "[", real_text(numbers[n]).text);
  fputc(']', out);
}

static void print_points(const point_list *list, int indent, FILE *out) {
  for (int n = 0; n < list->count; n++)
    fprintf(out, "%s\n%*s[%s, %s]", n > 0 ? "," : "(", indent + 2, "",
            real_text(list->items[n][0]).text, real_text(list->items[n][1]).text);
  fprintf(out, "\n%*s)", indent, "");
}

static void print_definitions(const definition_list *list, int indent, FILE *out) {
  fprintf(out, "{\n");
  for (const definition *d = list->items; d < list->items + list->count; d++) {
    fprintf(out, "%*s%s = ", indent + 2, "", d->name);
    if (d->list.count > 0)
      print_numbers(d->list.items, d->list.count, out);
    fprintf(out, "%s;\n", d->list.count > 0 ? "" : d->value.text);
  }
  fprintf(out, "%*s}", indent, "");
}

static void print_value(const config *c, const key *k, const void *value, int indent, FILE *out) {
  const double *reals = value;
  const region_list *list = value;
  char quoted[4 * PATH_MAX + 3], text[PATH_MAX];
  switch (k->kind) {
  case KEY_INTEGER: fprintf(out, "%lld", (long long)*(const int64_t *)value); break;
  case KEY_REAL: fputs(real_text(*reals).text, out); break;
  case KEY_WORD: print_words(k->words, 1U << *(const int *)value, "", out); break;
  case KEY_TEXT:
    snprintf(text, sizeof text, "%s", *(const char *const *)value);
    quote_into(quoted, text);
    fputs(quoted, out);
    break;
  case KEY_FORMULA: fputs(((const formula *)value)->text, out); break;
  case KEY_SWITCH: fputs(k->words[*(const bool *)value], out); break;
  case KEY_QUANTITY: fprintf(out, "\"%s\"", ((const quantity *)value)->name); break;
  case KEY_QUANTITIES: print_quantities(value, out); break;
  case KEY_RANGE:
  case KEY_POINT:
  case KEY_WINDOW: print_numbers(reals, count_of_reals(k), out); break;
  case KEY_NUMBERS:
    print_numbers(((const number_list *)value)->items, ((const number_list *)value)->count, out);
    break;
  case KEY_POINTS: print_points(value, indent, out); break;
  case KEY_TILE:
    fprintf(out, "[%d, %d]", ((const tile *)value)->width, ((const tile *)value)->height);
    break;
  case KEY_DEFINITIONS: print_definitions(value, indent, out); break;
  case KEY_NAMED:
  case KEY_GROUPS:
  case KEY_IMAGES: print_items(c, k, list_at(value), indent, out); break;
  case KEY_GROUP:
    fprintf(out, "{\n");
    print_group(c, k->members, value, indent + 2, out);
    fprintf(out, "%*s}", indent, "");
    break;
  default:
    if (k->kind == KEY_SIDE && word_of_side(list) != SIDE_SEGMENTS)
      print_words(k->words, 1U << word_of_side(list), "", out);
    else
      print_regions(c, k, list, indent, out);
  }
}

static void print_group(const config *c, const key *members, const char *base, int indent,
                        FILE *out) {
  for (const key *k = members; k && k->name; k++) {
    if (!has_value(c, k, base + k->offset))
      continue;
    fprintf(out, "%*s%s = ", indent, "", name_of_key(c, k));
    print_value(c, k, base + k->offset, indent, out);
    fprintf(out, ";\n");
  }
}

void print_config(const config *c, FILE *out) {
  print_group(c, config_keys, (const char *)c, 0, out);
}

static void print_keys(const key *members, const char *prefix, FILE *out) {
  for (const key *k = members; k->name; k++) {
    if (k->help) {
      fprintf(out, "%s%s\n    %s\n    Takes ", prefix, k->name, k->help);
      print_allowed(k, out);
      const char *preset = k->preset ? k->preset : k->otherwise;
      fputs(preset ? ".\n" : ".\n    Required.\n", out);
      if (preset && strcmp(preset, "none") != 0)
        fprintf(out, "    Default: %s.\n", preset);
    }
    char path[128];
    snprintf(path, sizeof path, "%s%s%s.", prefix, k->name, is_list_of_groups(k) ? "[n]" : "");
    if (k->members && (k == members || k->members != k[-1].members))
      print_keys(k->members, path, out);
  }
}

void print_key_reference(FILE *out) { print_keys(config_keys, "", out); }

// Each of these returns NULL if memory runs out.
static json_t *json_of_value(const config *, const key *, const void *value);

static json_t *with_member(json_t *object, const char *name, json_t *member) {
  if (json_object_set_new(object, name, member) == 0)
    return object;
  json_decref(object);
  return NULL;
}

static json_t *with_element(json_t *array, json_t *element) {
  if (json_array_append_new(array, element) == 0)
    return array;
  json_decref(array);
  return NULL;
}

// JSON cannot hold a path that is not UTF-8.
static json_t *json_of_text(const char *text) {
  json_t *string = json_string(text);
  return string ? string : json_null();
}

static json_t *json_of_formula(const formula *f) {
  return f->expression ? json_of_text(f->expression) : json_real(strtod(f->text, NULL));
}

static json_t *json_of_quantities(const quantity_list *list) {
  json_t *array = json_array();
  for (int n = 0; n < list->count; n++)
    array = with_element(array, json_string(list->items[n].name));
  return array;
}

static json_t *json_of_numbers(const double *numbers, int count) {
  json_t *array = json_array();
  for (int n = 0; n < count; n++)
    array = with_element(array, json_real(numbers[n]));
  return array;
}

static json_t *json_of_points(const point_list *list) {
  json_t *array = json_array();
  for (int n = 0; n < list->count; n++)
    array = with_element(array, json_pack("[ff]", list->items[n][0], list->items[n][1]));
  return array;
}

static json_t *json_of_definitions(const definition_list *list) {
  json_t *object = json_object();
  for (const definition *d = list->items; d < list->items + list->count; d++)
    object = with_member(object, d->name,
                         d->list.count > 0 ? json_of_numbers(d->list.items, d->list.count)
                                           : json_of_formula(&d->value));
  return object;
}

static json_t *json_of_group(const config *c, const key *members, const char *base) {
  json_t *object = json_object();
  for (const key *k = members; k->name; k++)
    if (has_value(c, k, base + k->offset))
      object = with_member(object, name_of_key(c, k), json_of_value(c, k, base + k->offset));
  return object;
}

static json_t *json_of_named(const config *c, const key *k, item_list list) {
  json_t *object = json_object();
  for (int n = 0; n < list.count; n++) {
    const char *item = list.items + (size_t)n * k->item_size;
    object = with_member(object, label_at(item).name, json_of_group(c, k->members->members, item));
  }
  return object;
}

static json_t *json_of_items(const config *c, const key *k, item_list list) {
  json_t *array = json_array();
  for (int n = 0; n < list.count; n++) {
    const char *item = list.items + (size_t)n * k->item_size;
    array = with_element(array, k->kind == KEY_IMAGES && is_bare_image((const void *)item)
                                    ? json_string(label_at(item).name)
                                    : json_of_group(c, k->members, item));
  }
  return array;
}

static json_t *json_of_regions(const config *c, const key *k, const region_list *list) {
  json_t *array = json_array();
  for (int n = 0; n < list->compiled.count; n++)
    array = with_element(array, json_of_group(c, k->members, (const char *)&list->items[n]));
  return array;
}

static json_t *json_of_value(const config *c, const key *k, const void *value) {
  const double *reals = value;
  const tile *size = value;
  const region_list *list = value;
  switch (k->kind) {
  case KEY_INTEGER: return json_integer(*(const int64_t *)value);
  case KEY_REAL: return json_real(*reals);
  case KEY_WORD: return json_string(k->words[*(const int *)value]);
  case KEY_TEXT: return json_of_text(*(const char *const *)value);
  case KEY_FORMULA: return json_of_formula(value);
  case KEY_SWITCH: return json_boolean(*(const bool *)value);
  case KEY_QUANTITY: return json_string(((const quantity *)value)->name);
  case KEY_QUANTITIES: return json_of_quantities(value);
  case KEY_NUMBERS:
    return json_of_numbers(((const number_list *)value)->items,
                           ((const number_list *)value)->count);
  case KEY_WINDOW:
  case KEY_POINT:
  case KEY_RANGE: return json_of_numbers(reals, count_of_reals(k));
  case KEY_POINTS: return json_of_points(value);
  case KEY_TILE: return json_pack("[ii]", size->width, size->height);
  case KEY_GROUP: return json_of_group(c, k->members, value);
  case KEY_DEFINITIONS: return json_of_definitions(value);
  case KEY_NAMED: return json_of_named(c, k, list_at(value));
  case KEY_GROUPS:
  case KEY_IMAGES: return json_of_items(c, k, list_at(value));
  case KEY_REGIONS: return json_of_regions(c, k, list);
  case KEY_SIDE:
    return word_of_side(list) == SIDE_SEGMENTS ? json_of_regions(c, k, list)
                                               : json_string(k->words[word_of_side(list)]);
  }
  return NULL;
}

bool print_config_json(const config *c, FILE *out) {
  json_t *all = json_of_group(c, config_keys, (const char *)c);
  const bool printed = all && json_dumpf(all, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF;
  json_decref(all);
  return printed;
}
