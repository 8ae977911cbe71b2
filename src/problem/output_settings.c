#include "output_settings.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool are_same_or_unset(const double *a, const double *b, int count) {
  for (int n = 0; n < count; n++)
    if (a[n] != b[n] && !(isnan(a[n]) && isnan(b[n])))
      return false;
  return true;
}

bool is_same_picture(const picture_settings *a, const picture_settings *b) {
  return strcmp(a->show.name, b->show.name) == 0 && are_same_or_unset(a->range, b->range, 2) &&
         are_same_or_unset(a->window, b->window, 4) && a->scale == b->scale &&
         a->colormap == b->colormap && a->mirror == b->mirror && a->width == b->width &&
         a->frames == b->frames;
}

bool is_bare_image(const picture_settings *p) {
  return isnan(p->range[0]) && isnan(p->window[0]) && p->scale == SCALE_LINEAR &&
         p->colormap == UNSET && p->mirror == UNSET && p->width == UNSET;
}

double as_meant(double time) {
  char digits[32];
  snprintf(digits, sizeof digits, "%.15g", time);
  const double shorter = strtod(digits, NULL);
  return fabs(shorter - time) <= DBL_EPSILON * time ? shorter : time;
}

static bool shows_map(const problem *p, quantity_list shown) {
  bool shows = false;
  for (int n = 0; n < shown.count; n++)
    shows |= uses_operand(p, shown.items[n].code, OPERAND_MAP);
  return shows;
}

bool has_unsaved_maps(const problem *p, const output_settings *o) {
  bool is_read = o->snapshots || shows_map(p, o->dataset.show);
  for (int n = 0; n < o->probes.count; n++)
    is_read |= shows_map(p, o->probes.items[n].show);
  for (int n = 0; n < o->lines.count; n++)
    is_read |= shows_map(p, o->lines.items[n].show);
  for (int n = 0; n < o->movies.count; n++)
    is_read |= uses_operand(p, o->movies.items[n].show.code, OPERAND_MAP);
  for (int n = 0; n < o->history.count; n++)
    for (int kind = REDUCE_SUM; kind <= REDUCE_MAX; kind++)
      is_read |= uses_operand(p, o->history.items[n].value[kind].code, OPERAND_MAP);
  return o->maps.count > 0 && !is_read;
}
