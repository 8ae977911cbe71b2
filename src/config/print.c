#include "print.h"

#include <limits.h>

#include "keys.h"

static void print_group(const config *, const key *members, const char *base, int indent, FILE *);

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
    if (!is_named && is_bare_image((const void *)item)) {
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

static void print_definitions(const definition_list *list, FILE *out) {
  fprintf(out, "{\n");
  for (int n = 0; n < list->count; n++)
    fprintf(out, "  %s = %s;\n", list->items[n].name, list->items[n].value.text);
  fputc('}', out);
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
  case KEY_DEFINITIONS: print_definitions(value, out); break;
  case KEY_NAMED:
  case KEY_IMAGES: print_items(c, k, list_at(value), indent, out); break;
  case KEY_GROUP:
    fprintf(out, "{\n");
    print_group(c, k->members, value, indent + 2, out);
    fprintf(out, "%*s}", indent, "");
    break;
  default:
    if (k->kind == KEY_SIDE && list->kind != SIDE_SEGMENTS)
      print_words(k->words, 1U << list->kind, "", out);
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
      fprintf(out, preset ? ".\n    Default: %s.\n" : ".\n    Required.%s\n", preset ? preset : "");
    }
    char path[128];
    snprintf(path, sizeof path, "%s%s%s.", prefix, k->name, is_list_of_groups(k) ? "[n]" : "");
    if (k->members && (k == members || k->members != k[-1].members))
      print_keys(k->members, path, out);
  }
}

void print_key_reference(FILE *out) { print_keys(config_keys, "", out); }
