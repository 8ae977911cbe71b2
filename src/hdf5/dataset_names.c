#include "dataset_names.h"

#include <stdio.h>
#include <strings.h>

enum { MOST_LISTED = 40 };

typedef struct {
  const char *wanted;
  short_text matches[2];
  int count;
} search;

static herr_t note_match(hid_t group, const char *name, const H5L_info_t *link, void *data) {
  search *s = data;
  (void)group, (void)link;
  if (strcasecmp(name, s->wanted) == 0)
    snprintf(s->matches[s->count++].text, sizeof(short_text), "%s", name);
  return s->count == LENGTH_OF(s->matches);
}

short_text find_name(hid_t file, const char *path, const char *wanted, report *r) {
  search s = {.wanted = wanted};
  if (H5Lexists(file, wanted, H5P_DEFAULT) > 0)
    note_match(file, wanted, NULL, &s);
  else
    H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, note_match, &s);
  if (s.count > 1)
    refuse(r, "%s: %s is ambiguous, since the file has both %s and %s; name one of them %s", path,
           wanted, s.matches[0].text, s.matches[1].text, wanted);
  return s.matches[0];
}

typedef struct {
  report *report;
  int count;
} listing;

static herr_t list_name(hid_t file, const char *name, const H5L_info_t *link, void *data) {
  listing *list = data;
  if (list->count == MOST_LISTED) {
    elaborate(list->report, " and more");
    return 1;
  }
  const hid_t object = link->type == H5L_TYPE_HARD ? H5Oopen(file, name, H5P_DEFAULT) : -1;
  elaborate(list->report, "%s %.200s%s", list->count++ > 0 ? "," : "", name,
            object >= 0 && H5Iget_type(object) == H5I_GROUP ? "/" : "");
  return object >= 0 ? H5Oclose(object) : 0;
}

void list_names(hid_t file, report *r) {
  listing list = {r, 0};
  elaborate(r, "; the file has");
  H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, list_name, &list);
  if (list.count == 0)
    elaborate(r, " nothing");
}
